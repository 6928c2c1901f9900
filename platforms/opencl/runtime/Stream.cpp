#include "opencl/runtime/Stream.h"

#include "opencl/runtime/Device.h"

namespace streamexecutor::opencl {
namespace {

Expected<Owned<cl_event>> enqueueMarker(cl_command_queue queue) {
  cl_event marker = nullptr;
  if (const cl_int status = clEnqueueMarkerWithWaitList(queue, 0, nullptr, &marker))
    return makeError(status, "clEnqueueMarkerWithWaitList");
  return Owned<cl_event>(marker);
}

class Hold final : public plugin::PlatformHold {
public:
  Hold(const Context &context, Owned<cl_event> userEvent)
      : event(std::move(userEvent)), context_(context) {}

  ~Hold() override {
    const auto driverLock = context_.lockDriver();
    clSetUserEventStatus(event.get(), CL_COMPLETE);
    event.reset();
    released->store(true);
    released->notify_all();
  }

  Owned<cl_event> event;
  const PendingHolds::ReleasedFlag released = std::make_shared<std::atomic<bool>>(false);

private:
  const Context &context_;
};

} // namespace

Stream::~Stream() {
  flusher_.forget(*this);
  const auto driverLock = context_.lockDriver();
  clockQueue_.reset();
  queue_.reset();
  clockTarget_.reset();
  scratch_.reset();
}

Expected<cl_mem> Stream::getScratch() {
  if (!scratch_) {
    auto buffer = create("clCreateBuffer", clCreateBuffer, context_.handle.get(), CL_MEM_READ_WRITE,
                         scratchBytes, nullptr);
    if (!buffer)
      return buffer.takeError();
    scratch_ = std::move(*buffer);
  }
  return scratch_.get();
}

void Stream::markUnflushed() {
  if (state_.exchange(State::Unflushed) != State::Unwatched)
    return;
  flusher_.watch(*this);
  // The first work after a pause starts at once.
  if (!context_.workarounds.runsWorkInCaller)
    clFlush(getQueue());
}

Error Stream::waitForLastCheckpoint() {
  Event previous(context_, false);
  previous.marker = std::move(checkpoint_.marker);
  if (Error error = record(checkpoint_))
    return error;
  // The caller may be the one who is to release a hold that this stream depends on.
  return previous.marker && !context_.isAnyHeld ? previous.wait() : Error::success();
}

bool Stream::takeUnflushed() {
  State state = State::Flushed;
  if (state_.compare_exchange_strong(state, State::Unwatched))
    return false;
  state_ = State::Flushed;
  return true;
}

void Stream::flush() {
  const auto driverLock = context_.lockDriver();
  if (holds_.areReleased())
    clFlush(getQueue());
  else
    markUnflushed();
}

Expected<Owned<cl_event>> Stream::takeTimeAfter(cl_event marker) {
  const cl_uint zero = 0;
  if (!clockQueue_) {
    auto queue = clockQueues_.take();
    auto target = create("clCreateBuffer", clCreateBuffer, context_.handle.get(), CL_MEM_READ_WRITE,
                         sizeof zero, nullptr);
    if (!queue || !target)
      return queue ? target.takeError() : queue.takeError();
    clockQueue_ = std::move(*queue);
    clockTarget_ = std::move(*target);
  }
  // A marker would be cheaper, but NVIDIA's has no time of its own.
  cl_event fill = nullptr;
  if (const cl_int status = clEnqueueFillBuffer(clockQueue_.get(), clockTarget_.get(), &zero,
                                                sizeof zero, 0, sizeof zero, 1, &marker, &fill))
    return makeError(status, "clEnqueueFillBuffer");
  Owned<cl_event> time(fill);
  if (!context_.workarounds.runsWorkInCaller)
    clFlush(clockQueue_.get());
  // Otherwise the work being timed could start before its starting time is taken.
  if (Error error = waitFor(time.get(), {}))
    return error;
  return time;
}

Error Stream::record(Event &event) {
  const auto driverLock = context_.lockDriver();
  auto marker = enqueueMarker(getQueue());
  // Neither a query nor a wait on another queue flushes this one.
  if (context_.workarounds.runsWorkInCaller)
    markUnflushed();
  else
    clFlush(getQueue());
  if (marker && event.timed)
    marker = takeTimeAfter(marker->get());
  if (!marker)
    return marker.takeError();
  event.marker = std::move(*marker);
  event.holds = holds_;
  return Error::success();
}

Error Stream::waitFor(cl_event event, const PendingHolds &holds) {
  // PoCL never runs a command that is queued behind an event that has already failed.
  if (Error error = isComplete(event).takeError())
    return error;
  if (context_.workarounds.runsWorkInCaller && !holds.areReleased()) {
    flush();
    holds_.add(holds);
  }
  if (const cl_int status = clEnqueueBarrierWithWaitList(getQueue(), 1, &event, nullptr))
    return makeError(status, "clEnqueueBarrierWithWaitList");
  markUnflushed();
  return Error::success();
}

Expected<std::unique_ptr<PlatformStream>> Device::createStream(std::uint32_t /*priority*/) {
  const auto driverLock = context_->lockDriver();
  auto queue = queues_.take();
  if (!queue)
    return queue.takeError();
  return std::make_unique<Stream>(*context_, flusher_, clockQueues_, std::move(*queue));
}

Error Device::flushStream(PlatformStream &stream) {
  // Such a driver would do the work here, and the caller must not wait for it.
  if (!context_->workarounds.runsWorkInCaller)
    Stream::from(stream).flush();
  return Error::success();
}

Error Device::blockHostUntilDone(PlatformStream &stream) {
  // clFinish may also wait for work that is queued meanwhile, and it hides a failure on PoCL.
  if (Event end(*context_, false);
      !context_->workarounds.slowMarkerWaits && !Stream::from(stream).record(end))
    return end.wait();
  const auto driverLock = context_->lockDriver();
  const cl_int status = clFinish(Stream::from(stream).getQueue());
  return status == CL_SUCCESS ? Error::success() : makeFault(status);
}

Expected<std::unique_ptr<plugin::PlatformHold>> Device::holdStream(PlatformStream &stream) {
  const auto driverLock = context_->lockDriver();
  auto event = create("clCreateUserEvent", clCreateUserEvent, context_->handle.get());
  if (!event)
    return event.takeError();
  context_->isAnyHeld = true;
  auto hold = std::make_unique<Hold>(*context_, std::move(*event));
  PendingHolds holds;
  holds.add(hold->released);
  if (Error error = Stream::from(stream).waitFor(hold->event.get(), holds))
    return error;
  return hold;
}

} // namespace streamexecutor::opencl
