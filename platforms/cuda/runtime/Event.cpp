#include "cuda/runtime/Device.h"

#include <cmath>

namespace streamexecutor::cuda {
namespace {

Error orFailureOf(plugin::PlatformEvent &event, const Error &error) {
  return error ? error : static_cast<Event &>(event).failure;
}

} // namespace

Expected<std::unique_ptr<plugin::PlatformEvent>> Device::createEvent(bool timed) {
  const ContextScope scope(context_);
  CUevent event = nullptr;
  if (Error error = cu.EventCreate(&event, timed ? CU_EVENT_DEFAULT : CU_EVENT_DISABLE_TIMING))
    return error;
  EventOwner owner(event, {context_});
  return std::make_unique<Event>(std::move(owner));
}

Error Device::recordEvent(plugin::PlatformStream &stream, plugin::PlatformEvent &event) {
  Batcher &batcher = getBatcher(stream);
  batcher.makeWay();
  static_cast<Event &>(event).failure = batcher.getFailure();
  const ContextScope scope(context_);
  return cu.EventRecord(getHandle(event), getHandle(stream));
}

Error Device::waitEvent(plugin::PlatformStream &stream, plugin::PlatformEvent &event) {
  // Even a stream that has failed waits, since its work after a reset may rely on this order.
  getBatcher(stream).makeWay();
  const ContextScope scope(context_);
  return orFailureOf(
      event, cu.StreamWaitEvent(getHandle(stream), getHandle(event), CU_EVENT_WAIT_DEFAULT));
}

Expected<bool> Device::queryEvent(plugin::PlatformEvent &event) {
  const ContextScope scope(context_);
  const CUresult result = cu.EventQuery.raw(getHandle(event));
  if (result == CUDA_ERROR_NOT_READY)
    return false;
  if (Error error = orFailureOf(event, cu.EventQuery.check(result)))
    return error;
  return true;
}

Error Device::blockOnEvent(plugin::PlatformEvent &event) {
  const ContextScope scope(context_);
  return orFailureOf(event, cu.EventSynchronize(getHandle(event)));
}

Expected<std::int64_t> Device::getElapsed(plugin::PlatformEvent &start,
                                          plugin::PlatformEvent &end) {
  const ContextScope scope(context_);
  float milliseconds = 0;
  if (Error error = cu.EventElapsedTime(&milliseconds, getHandle(start), getHandle(end)))
    return error;
  return std::llround(static_cast<double>(milliseconds) * 1e6);
}

} // namespace streamexecutor::cuda
