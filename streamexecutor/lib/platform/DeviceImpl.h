#pragma once

#include "platform/PluginTables.h"
#include "support/Errors.h"

#include <streamexecutor/Device.h>

#include <atomic>
#include <functional>
#include <memory>

namespace streamexecutor::detail {

class EventPool;
class MemoryPool;
class PlatformImpl;
class Reaper;
class StreamRegistry;
class Transfers;

/// An open device: its plugin's functions, and the services that the core adds. Never destroyed.
class DeviceImpl {
public:
  DeviceImpl(const PlatformImpl &platform, std::size_t index, SeDevice *handle,
             const SeDeviceInfo &raw);
  ~DeviceImpl();

  /// Fails if `device` is empty, or if this process was forked after the library started.
  static Expected<DeviceImpl *> get(const Device &device, std::string_view operation) noexcept;

  const std::string &id() const noexcept { return info.id; }
  /// Turns the result of a plugin call into "<operation> on <id>: <the plugin's message>".
  Error check(SeStatus status, std::string_view operation) const noexcept {
    return status == SE_OK ? Error::success() : describeFailure(status, operation);
  }
  /// Unsupported, unless the device has the capability. Its functions are then not null.
  Error require(Capability capability, std::string_view operation) const noexcept;

  /// Calls `release` once all work now queued on the device is done, perhaps on another thread.
  /// Never waits. While the process exits, it is not called at all.
  void retire(std::function<void()> release) noexcept;

  const PlatformImpl &platform;
  const PluginTables api;
  SeDevice *const handle;
  const DeviceInfo info;
  const std::uint32_t fillPatternSizes;

  std::atomic<std::uint64_t> bytesH2D{0};
  std::atomic<std::uint64_t> bytesD2H{0};
  std::atomic<std::uint64_t> compilations{0};
  std::atomic<std::uint64_t> cacheHits{0};
  /// Streams that are held in the plugin. A driver may wait for all streams when it frees or
  /// unloads, so that is put off while there are any.
  std::atomic<std::uint32_t> holds{0};

  const std::unique_ptr<EventPool> events;
  const std::unique_ptr<StreamRegistry> streams;
  const std::unique_ptr<Reaper> reaper;
  const std::unique_ptr<MemoryPool> pool;
  const std::unique_ptr<Transfers> transfers;

private:
  Error describeFailure(SeStatus status, std::string_view operation) const noexcept;
};

} // namespace streamexecutor::detail
