#include "cuda/runtime/Stream.h"

#include "cuda/runtime/Device.h"

namespace streamexecutor::cuda {

Expected<StreamOwner> makeStream(CUcontext context, std::uint32_t priority) {
  CUstream stream = nullptr;
  if (Error error =
          cu.StreamCreateWithPriority(&stream, CU_STREAM_NON_BLOCKING, -static_cast<int>(priority)))
    return error;
  return StreamOwner(stream, {context});
}

Expected<std::unique_ptr<plugin::PlatformStream>> Device::createStream(std::uint32_t priority) {
  const ContextScope scope(context_);
  auto stream = makeStream(context_, priority);
  if (!stream)
    return stream.takeError();
  return std::make_unique<Stream>(std::move(*stream));
}

Error Device::blockHostUntilDone(plugin::PlatformStream &stream) {
  const ContextScope scope(context_);
  return cu.StreamSynchronize(getHandle(stream));
}

Expected<std::unique_ptr<plugin::PlatformHold>> Device::holdStream(plugin::PlatformStream &stream) {
  const ContextScope scope(context_);
  return holds_.hold(getHandle(stream));
}

} // namespace streamexecutor::cuda
