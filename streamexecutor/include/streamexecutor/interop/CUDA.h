/// \file
/// CUDA's own handles, for cuBLAS, NCCL, `<<<>>>` and the like. A device uses its primary context,
/// so a CUstream here is also a cudaStream_t. Every call gives Unsupported on another platform.
/// This header needs no CUDA toolkit.
#pragma once

#include <streamexecutor/interop/Memory.h>

#include <cstdint>

struct CUctx_st;
struct CUevent_st;
struct CUstream_st;

/// CUDA's handles. See CUDA.h.
namespace streamexecutor::interop::cuda {

/// The number that cudaSetDevice takes.
inline Expected<int> getOrdinal(const Device &device) noexcept {
  const Expected<void *> native = detail::getNative(device, "CUdevice");
  if (!native)
    return native.takeError();
  return static_cast<int>(reinterpret_cast<std::intptr_t>(*native));
}

/// The device's primary context, which is valid until the process ends.
inline Expected<CUctx_st *> getContext(const Device &device) noexcept {
  return detail::castNative<CUctx_st *>(detail::getNative(device, "CUcontext"));
}

/// Valid while `stream` lives. Work that you queue on it is in order with the stream's own, and
/// waits, events and dropped memory all allow for it. The first call waits for pending callbacks.
inline Expected<CUstream_st *> getStream(const Stream &stream) noexcept {
  return detail::castNative<CUstream_st *>(detail::getNative(stream, "CUstream"));
}

/// The event's latest record, to wait for or query. Valid until `event` is recorded again or
/// dropped. It waits for callbacks that are queued before the record.
inline Expected<CUevent_st *> getEvent(const Event &event) noexcept {
  return detail::castNative<CUevent_st *>(detail::getNative(event, "CUevent"));
}

/// The address of memory, a slice or an array. It may be used by work that is queued, on a stream
/// that the library knows, before the memory is dropped.
template <typename Range> auto getPointer(const Range &range) {
  using T = typename decltype(detail::toEndpoint(detail::withoutHooks(range)))::Element;
  const Expected<detail::NativeMemory> native = detail::getNativeMemory(range, "CUdeviceptr");
  if (!native)
    return Expected<T *>(native.takeError());
  return Expected<T *>(
      reinterpret_cast<T *>(reinterpret_cast<std::uintptr_t>(native->handle) + native->byteOffset));
}

/// A Stream over one of yours; null is the legacy default stream. Dropping its last handle waits
/// for the stream, which you may then destroy.
inline Expected<Stream> wrapStream(const Device &device, CUstream_st *stream) noexcept {
  return detail::wrapNativeStream(device, "CUstream", stream);
}

} // namespace streamexecutor::interop::cuda
