#include "cuda/runtime/Device.h"
#include "cuda/runtime/Memory.h"

// NVTX is only a header, which some packagings of the toolkit leave out.
#if __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#define SE_HAVE_NVTX
#endif

namespace streamexecutor::cuda {

Expected<void *> Device::getNative(std::string_view type, void *object) {
  Expected<void *> native = findNative(type, object);
  if (!native)
    return native;
  batching_.noteForeignCode();
  // Foreign work on the stream would overtake held launches, so not even Batching::On holds any.
  if (type == "CUstream")
    getBatcher(*static_cast<plugin::PlatformStream *>(object)).stop();
  return native;
}

Expected<void *> Device::findNative(std::string_view type, void *object) const {
  if (type == "CUdevice")
    return reinterpret_cast<void *>(static_cast<std::intptr_t>(device_));
  if (type == "CUcontext")
    return context_;
  if (type == "CUstream")
    return getHandle(*static_cast<plugin::PlatformStream *>(object));
  if (type == "CUevent")
    return getHandle(*static_cast<plugin::PlatformEvent *>(object));
  if (type == "CUdeviceptr")
    return object;
  return fail(ErrorCode::Unsupported, "a CUDA device has no {}", type);
}

Expected<void *> Device::wrapNative(std::string_view type, void *native, std::uint64_t bytes) {
  const ContextScope scope(context_);
  if (type == "CUstream")
    return wrapStream(native ? static_cast<CUstream>(native) : CU_STREAM_LEGACY);
  if (type == "CUdeviceptr" || type == "address")
    return wrapMemory(native, bytes);
  return fail(ErrorCode::Unsupported, "a CUDA device cannot wrap a {}", type);
}

Expected<void *> Device::wrapStream(CUstream stream) {
  if (stream == CU_STREAM_PER_THREAD)
    return fail(ErrorCode::InvalidArgument,
                "the per-thread default stream cannot be wrapped, because it is a different stream "
                "on each thread; create a stream and wrap that");
  CUcontext context = nullptr;
  if (Error error = cu.StreamGetCtx(stream, &context))
    return error;
  if (context != context_)
    return fail(ErrorCode::InvalidArgument,
                "the stream does not belong to the primary context of CUDA device {}", device_);
  batching_.noteForeignCode();
  return static_cast<plugin::PlatformStream *>(new Stream(batching_, stream));
}

Expected<void *> Device::wrapMemory(void *pointer, std::uint64_t bytes) {
  const CUdeviceptr address = toAddress(pointer);
  const Allocation allocation = findAllocation(address);
  if (allocation.memoryType != CU_MEMORYTYPE_DEVICE)
    return fail(ErrorCode::InvalidArgument, "{} is not the address of CUDA device memory", pointer);
  if (!allocation.isManaged && allocation.deviceOrdinal != device_)
    return fail(ErrorCode::InvalidArgument, "the memory at {} is on CUDA device {}, not {}",
                pointer, allocation.deviceOrdinal, device_);
  if (!allocation.isManaged && allocation.context && allocation.context != context_)
    return fail(ErrorCode::InvalidArgument,
                "the memory at {} does not belong to the device's primary context", pointer);
  if (bytes > allocation.getBytesFrom(address))
    return fail(ErrorCode::InvalidArgument,
                "{} bytes were asked for at {}, but its allocation ends after {}", bytes, pointer,
                allocation.getBytesFrom(address));
  batching_.noteForeignCode();
  if (WordKernels *words = batching_.getWordKernels())
    words->noteWrappedMemory();
  return pointer;
}

void Device::pushRange([[maybe_unused]] const char *name) {
#ifdef SE_HAVE_NVTX
  nvtxRangePushA(name);
#endif
}

void Device::popRange() {
#ifdef SE_HAVE_NVTX
  nvtxRangePop();
#endif
}

} // namespace streamexecutor::cuda
