#include "cuda/Stream.h"

#include "cuda/Device.h"

#include <cmath>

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

Expected<std::unique_ptr<plugin::PlatformEvent>> Device::createEvent(bool timed) {
  const ContextScope scope(context_);
  CUevent event = nullptr;
  if (Error error = cu.EventCreate(&event, timed ? CU_EVENT_DEFAULT : CU_EVENT_DISABLE_TIMING))
    return error;
  EventOwner owner(event, {context_});
  return std::make_unique<Event>(std::move(owner));
}

Error Device::recordEvent(plugin::PlatformStream &stream, plugin::PlatformEvent &event) {
  const ContextScope scope(context_);
  return cu.EventRecord(getHandle(event), getHandle(stream));
}

Error Device::waitEvent(plugin::PlatformStream &stream, plugin::PlatformEvent &event) {
  const ContextScope scope(context_);
  return cu.StreamWaitEvent(getHandle(stream), getHandle(event), CU_EVENT_WAIT_DEFAULT);
}

Expected<bool> Device::queryEvent(plugin::PlatformEvent &event) {
  const ContextScope scope(context_);
  const CUresult result = cu.EventQuery.raw(getHandle(event));
  if (result != CUDA_SUCCESS && result != CUDA_ERROR_NOT_READY)
    return cu.EventQuery.check(result);
  return result == CUDA_SUCCESS;
}

Error Device::blockOnEvent(plugin::PlatformEvent &event) {
  const ContextScope scope(context_);
  return cu.EventSynchronize(getHandle(event));
}

Expected<std::int64_t> Device::getElapsed(plugin::PlatformEvent &start,
                                          plugin::PlatformEvent &end) {
  const ContextScope scope(context_);
  float milliseconds = 0;
  if (Error error = cu.EventElapsedTime(&milliseconds, getHandle(start), getHandle(end)))
    return error;
  return std::llround(static_cast<double>(milliseconds) * 1e6);
}

Expected<std::unique_ptr<plugin::PlatformHold>> Device::holdStream(plugin::PlatformStream &stream) {
  const ContextScope scope(context_);
  return holds_.hold(getHandle(stream));
}

} // namespace streamexecutor::cuda
