#include "cuda/Stream.h"

#include "cuda/Device.h"

#include <cmath>

namespace streamexecutor::cuda {
namespace {

/// A host function could block as well, but the driver may serialise those of different streams.
class Hold final : public plugin::PlatformHold {
public:
  explicit Hold(HoldCounters &counters) : counters_(counters) {}
  ~Hold() override {
    if (counter_)
      counters_.release(counter_);
  }

  Error queueOn(CUstream stream) {
    auto counter = counters_.take();
    if (!counter)
      return counter.takeError();
    counter_ = *counter;
    // With unified addressing, mapped memory has one address on the host and the device.
    return cu.StreamWaitValue32(stream, reinterpret_cast<CUdeviceptr>(counter_), *counter_ + 1,
                                CU_STREAM_WAIT_VALUE_GEQ);
  }

private:
  HoldCounters &counters_;
  std::uint32_t *counter_ = nullptr;
};

} // namespace

Expected<std::uint32_t *> HoldCounters::take() {
  constexpr std::size_t batch = 1024;
  std::unique_lock lock(mutex_);
  if (free_.empty()) {
    count_ += batch;
    free_.reserve(count_);
    // The driver may wait for a held stream here, whose release needs the lock.
    lock.unlock();
    void *page = nullptr;
    if (Error error =
            cu.MemHostAlloc(&page, batch * sizeof(std::uint32_t), CU_MEMHOSTALLOC_DEVICEMAP))
      return error;
    lock.lock();
    for (std::uint32_t &counter : std::span(static_cast<std::uint32_t *>(page), batch)) {
      counter = 0;
      free_.push_back(&counter);
    }
  }
  std::uint32_t *counter = free_.back();
  free_.pop_back();
  return counter;
}

void HoldCounters::release(std::uint32_t *counter) {
  std::atomic_ref(*counter).fetch_add(1);
  const std::lock_guard lock(mutex_);
  free_.push_back(counter);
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
  auto hold = std::make_unique<Hold>(holdCounters_);
  if (Error error = hold->queueOn(getHandle(stream)))
    return error;
  return hold;
}

} // namespace streamexecutor::cuda
