/// \file
/// OpenCL's own handles, for CLBlast and the like. They are borrowed: retain one to keep it. Every
/// call gives Unsupported on another platform. This header needs no OpenCL SDK.
#pragma once

#include <streamexecutor/interop/Memory.h>

struct _cl_command_queue;
struct _cl_context;
struct _cl_device_id;
struct _cl_event;
struct _cl_mem;

/// OpenCL's handles. See OpenCL.h.
namespace streamexecutor::interop::opencl {

/// The device's id, which is valid until the process ends.
inline Expected<_cl_device_id *> getDeviceId(const Device &device) noexcept {
  return detail::castNative<_cl_device_id *>(detail::getNative(device, "cl_device_id"));
}

/// The context that the library made for the device, in which all that you wrap must be made.
inline Expected<_cl_context *> getContext(const Device &device) noexcept {
  return detail::castNative<_cl_context *>(detail::getNative(device, "cl_context"));
}

/// Valid while `stream` lives. Work that you queue on it is in order with the stream's own, and
/// waits, events and dropped memory all allow for it. The first call waits for pending callbacks.
inline Expected<_cl_command_queue *> getQueue(const Stream &stream) noexcept {
  return detail::castNative<_cl_command_queue *>(detail::getNative(stream, "cl_command_queue"));
}

/// The event's latest record. Valid until `event` is recorded again or dropped. It waits for
/// callbacks that are queued before the record.
inline Expected<_cl_event *> getEvent(const Event &event) noexcept {
  return detail::castNative<_cl_event *>(detail::getNative(event, "cl_event"));
}

/// Where a device range lies. Always use the offset: even whole memory may have one.
struct Buffer {
  _cl_mem *memory; ///< Null if the allocation has no elements.
  std::size_t byteOffset;
};

/// The buffer of memory, a slice or an array. It may be used by work that is queued, on a queue
/// that the library knows, before the memory is dropped.
template <typename Range> Expected<Buffer> getBuffer(const Range &range) {
  const Expected<detail::NativeMemory> native = detail::getNativeMemory(range, "cl_mem");
  if (!native)
    return native.takeError();
  return Buffer{static_cast<_cl_mem *>(native->handle), native->byteOffset};
}

/// A Stream over an in-order queue of the device's context. Dropping its last handle waits for it.
inline Expected<Stream> wrapQueue(const Device &device, _cl_command_queue *queue) noexcept {
  return detail::wrapNativeStream(device, "cl_command_queue", queue);
}

/// The first `count` elements of a buffer of the device's context. The buffer is retained, so you
/// may release yours, and dropping the result never waits.
template <typename T>
Expected<GlobalDeviceMemory<T>> wrapBuffer(const Device &device, _cl_mem *buffer,
                                           std::size_t count) noexcept {
  // The plugin's reference owns the buffer, so this owner only has to be there.
  std::shared_ptr<const void> retained(std::shared_ptr<const void>(), buffer);
  return detail::wrapMemory<T>(
      detail::wrapNativeMemory(device, "cl_mem", buffer, count, sizeof(T), std::move(retained)),
      count);
}

} // namespace streamexecutor::interop::opencl
