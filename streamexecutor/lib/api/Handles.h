/// \file
/// The first step of a public call: from a handle to its object, with exceptions kept inside.
#pragma once

#include "code/LoadedModule.h"
#include "queue/StreamRegistry.h"
#include "support/Process.h"

namespace streamexecutor::detail {

/// A whole device: what a Device handle points to.
class DeviceImpl final : public MemoryDevice {
public:
  DeviceImpl(const OpenedDevice &opened, HostRanges &ranges, Observer *observer)
      : MemoryDevice(opened, ranges), streams(*this, observer) {}
  /// Every device is one of these, whichever part of it a lower layer knows.
  static DeviceImpl &of(DriverDevice &part) noexcept { return static_cast<DeviceImpl &>(part); }

  StreamRegistry streams;
  DeviceImpl *nextOpen = nullptr;
};

/// What a Module handle shares.
struct ModuleImpl {
  struct Global {
    AllocationRef memory;
    std::size_t bytes;
  };

  explicit ModuleImpl(std::shared_ptr<LoadedModule> code) : code(std::move(code)) {}

  const std::shared_ptr<LoadedModule> code;
  Mutex mutex;
  /// One allocation for each variable, so that copies through any of its slices are ordered. They
  /// own `code`, so it cannot hold them.
  std::map<std::string, Global> globals SE_GUARDED_BY(mutex);
};

template <typename Handle> inline constexpr std::string_view handleName = "Kernel";
template <> inline constexpr std::string_view handleName<Device> = "Device";
template <> inline constexpr std::string_view handleName<Stream> = "Stream";
template <> inline constexpr std::string_view handleName<Event> = "Event";
template <> inline constexpr std::string_view handleName<Graph> = "Graph";
template <> inline constexpr std::string_view handleName<Module> = "Module";

/// Calls `body`, which returns an Error or an Expected, with the handle's object. Fails instead if
/// the handle is empty, or if this process was forked after the library started.
template <typename Handle, typename Body>
auto with(const Handle &handle, std::string_view operation, Body &&body) noexcept
    -> decltype(body(*Access::impl(handle))) {
  if (isForked())
    return forkedError(operation);
  if (!Access::impl(handle))
    return emptyHandle(operation, handleName<Handle>);
  return guard([&] { return body(*Access::impl(handle)); });
}

/// For a `then` call. An Error from `body` becomes the stream's.
template <typename Body> Stream &queueOn(Stream &stream, Body &&body) noexcept {
  if (StreamImpl *impl = Access::impl(stream).get(); impl && !isForked())
    if (const Error error = guard([&] { return body(*impl); }))
      impl->fail(error);
  return stream;
}

/// For Device::allocateDeviceMemory, and with a stream, Stream::allocate.
inline Expected<AllocationRef> allocateElements(MemoryDevice &device, Timeline *stream,
                                                std::size_t count, std::size_t elementBytes) {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, elementBytes, &bytes)) [[unlikely]]
    return countBytes(device, "allocation", count, elementBytes).takeError();
  return bytes == 0 ? allocateEmpty(device) : device.pool.allocate(bytes, stream);
}

} // namespace streamexecutor::detail
