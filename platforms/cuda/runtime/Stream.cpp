#include "cuda/runtime/Stream.h"

#include "cuda/batching/BatcherRegistry.h"
#include "cuda/runtime/Device.h"

namespace streamexecutor::cuda {

Stream::Stream(DeviceBatching &batching, StreamOwner owned)
    : handle(owned.get()), owner(std::move(owned)),
      batcher(std::make_shared<Batcher>(batching, handle)) {
  BatcherRegistry::get().add(batcher);
}

Stream::Stream(DeviceBatching &batching, CUstream borrowed)
    : handle(borrowed), batcher(std::make_shared<Batcher>(batching, handle)) {}

Stream::~Stream() {
  // The timer may keep the Batcher a little longer, and must find nothing to do.
  batcher->stop();
  BatcherRegistry::get().remove(batcher);
}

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
  return std::make_unique<Stream>(batching_, std::move(*stream));
}

Error Device::setBatching(plugin::PlatformStream &stream, std::uint32_t mode) {
  if (mode == SE_BATCHING_AUTO || mode == SE_BATCHING_ON)
    getBatcher(stream).setMode(mode == SE_BATCHING_ON ? BatchingMode::On : BatchingMode::Auto);
  return Error::success();
}

Error Device::flushStream(plugin::PlatformStream &stream) {
  Batcher &batcher = getBatcher(stream);
  batcher.flush();
  return batcher.getFailure();
}

Error Device::blockHostUntilDone(plugin::PlatformStream &stream) {
  Batcher &batcher = getBatcher(stream);
  batcher.flush();
  Error refused = batcher.getFailure();
  // As for a launch, current drivers take the context from the stream. After any failure, the call
  // is made again in the context.
  const CUstream handle = getHandle(stream);
  if (handle != CU_STREAM_LEGACY && cu.StreamSynchronize.raw(handle) == CUDA_SUCCESS)
    return refused;
  const ContextScope scope(context_);
  const Error error = cu.StreamSynchronize(handle);
  return error ? error : refused;
}

Error Device::resetStream(plugin::PlatformStream &stream) {
  getBatcher(stream).clearFailure();
  return Error::success();
}

Expected<std::unique_ptr<plugin::PlatformHold>> Device::holdStream(plugin::PlatformStream &stream) {
  // The core holds only streams that other code can reach.
  getBatcher(stream).stop();
  const ContextScope scope(context_);
  return holds_.hold(getHandle(stream));
}

} // namespace streamexecutor::cuda
