#pragma once

#include "driver/EventPool.h"
#include "driver/Holds.h"
#include "driver/PluginLoader.h"
#include "support/Errors.h"

#include <streamexecutor/Device.h>

namespace streamexecutor::detail {

/// A copy between two devices, or with null, the host.
struct TransferNote {
  DriverDevice *source;
  DriverDevice *destination;
  std::size_t bytes;
};

/// Hears of the work that the host does for a device. Each piece began at `start`, and has just
/// ended. trace/ implements it.
class Reporter {
public:
  virtual ~Reporter() = default;
  virtual void reportTransfer(const TransferNote &note) noexcept = 0;
  virtual void reportCompile(const DriverDevice &device, std::string_view name, bool cacheHit,
                             Clock::time_point start) noexcept = 0;
  /// `stream` is the serial number of the stream that the work belongs to, or zero.
  virtual void reportHostWork(const DriverDevice &device, std::uint64_t stream,
                              std::string_view name, Clock::time_point start) noexcept = 0;
};

/// What a plugin gives when it opens a device.
struct OpenedDevice {
  const PluginTables &api;
  std::size_t index;
  SeDevice *handle;
  SeDeviceInfo info;
};

/// Who compiles CUDA source for a device, and into what.
enum class CudaRoute {
  Plugin,  ///< The plugin, if it lists the language.
  Cpu,     ///< The core, into host functions.
  OpenCl,  ///< The core, into OpenCL C.
  Bitcode, ///< The core, into LLVM bitcode.
};

/// A device as its plugin offers it. The layers above each derive from it and add their own part:
/// TimelineDevice, MemoryDevice, DeviceImpl. A device is never destroyed.
class DriverDevice {
public:
  explicit DriverDevice(const OpenedDevice &opened);

  const std::string &id() const noexcept { return info.id; }
  /// Turns the result of a plugin call into "<operation> on <id>: <the plugin's message>".
  Error check(SeStatus status, std::string_view operation) const noexcept {
    return status == SE_OK ? Error::success() : describeFailure(status, operation);
  }
  /// Calls one of the plugin's functions on this device, and checks the result.
  template <typename Function, typename... Arguments>
  Error call(std::string_view operation, Function function, Arguments... arguments) const noexcept {
    return check(function(handle, arguments...), operation);
  }
  /// Unsupported, unless the device has the capability.
  Error require(Capability capability, std::string_view operation) const noexcept;
  /// The same, without what the core adds for the CUDA source that it compiles. The plugin's
  /// functions for a capability of its own are not null.
  Error requireOfPlugin(Capability capability) const noexcept;
  bool pluginHas(Capability capability) const noexcept {
    return (pluginCapabilities >> static_cast<unsigned>(capability) & 1) != 0;
  }

  /// A fault of a GPU's kernel takes the whole device down. Elsewhere it fails one stream, as does
  /// a failure that the kernel itself reports.
  bool faultsStopAllStreams() const noexcept {
    return info.kind == DeviceKind::GPU && !hasKernelsThatReportFailures;
  }

  const PluginTables api;
  SeDevice *const handle;
  const std::uint64_t pluginCapabilities;
  const CudaRoute cudaRoute;
  const DeviceInfo info;
  const std::uint32_t fillPatternSizes;
  const bool runsHostCode;        ///< Its kernels may be the user's C++, which may call us.
  const bool hasFallbackCompiler; ///< SE_CAN_COMPILE_AS_FALLBACK
  EventPool events{*this};
  Holds holds{*this};
  Reporter *reporter = nullptr; ///< Set as the device opens, if the user asks for a log or a trace.

  std::atomic<bool> hasKernelsThatReportFailures{false};
  std::atomic<std::uint64_t> bytesH2D{0};
  std::atomic<std::uint64_t> bytesD2H{0};
  std::atomic<std::uint64_t> compilations{0};
  std::atomic<std::uint64_t> cacheHits{0};

private:
  Error describeFailure(SeStatus status, std::string_view operation) const noexcept;
};

/// Runs `work`, which returns an Error, and tells the device's reporter how long it took.
template <typename Work>
Error runHostWork(const DriverDevice &device, std::uint64_t stream, std::string_view name,
                  Work work) {
  const Clock::time_point start = device.reporter ? Clock::now() : Clock::time_point();
  Error error = work();
  if (device.reporter)
    device.reporter->reportHostWork(device, stream, name, start);
  return error;
}

} // namespace streamexecutor::detail
