#include "Stream.h"

#include "Device.h"

#include <algorithm>

namespace streamexecutor::opencl {
namespace {

Expected<Owned<cl_event>> enqueueMarker(cl_command_queue queue) {
  cl_event marker = nullptr;
  if (const cl_int status = clEnqueueMarkerWithWaitList(queue, 0, nullptr, &marker))
    return makeError(status, "clEnqueueMarkerWithWaitList");
  return Owned<cl_event>(marker);
}

/// Whether `event` has completed, or the reason why it never will.
Expected<bool> isComplete(cl_event event) {
  cl_int state = CL_QUEUED;
  const cl_int status =
      clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr);
  if (status != CL_SUCCESS || state < 0)
    return makeFault(status != CL_SUCCESS ? status : state);
  return state == CL_COMPLETE;
}

class Hold final : public plugin::PlatformHold {
public:
  Hold(const Context &context, Owned<cl_event> userEvent)
      : event(std::move(userEvent)), context_(context) {
    ++context_.holds;
  }

  ~Hold() override {
    const auto turn = context_.takeTurn();
    clSetUserEventStatus(event.get(), CL_COMPLETE);
    event.reset();
    gate->store(true);
    gate->notify_all();
    --context_.holds;
  }

  Owned<cl_event> event;
  const Gates::Gate gate = std::make_shared<std::atomic<bool>>(false);

private:
  const Context &context_;
};

} // namespace

void Gates::add(const Gate &gate) {
  std::erase_if(gates_, [&](const Gate &known) { return known == gate || known->load(); });
  gates_.push_back(gate);
}

void Gates::add(const Gates &other) {
  for (const Gate &gate : other.gates_)
    add(gate);
}

bool Gates::areOpen() const {
  return std::all_of(gates_.begin(), gates_.end(), [](const Gate &gate) { return gate->load(); });
}

void Gates::waitUntilOpen() const {
  for (const Gate &gate : gates_)
    gate->wait(false);
}

Event::~Event() {
  const auto turn = context_.takeTurn();
  marker.reset();
}

Expected<bool> Event::query() const {
  if (!context_.serial)
    return isComplete(marker.get());
  if (!gates.areOpen())
    return false;
  if (Error error = wait())
    return error;
  return true;
}

Error Event::wait() const {
  gates.waitUntilOpen();
  const auto turn = context_.takeTurn();
  cl_event event = marker.get();
  const cl_int status = clWaitForEvents(1, &event);
  // The event's own state says more, and a wait can succeed on an event that has failed.
  if (Error error = isComplete(event).takeError())
    return error;
  return status == CL_SUCCESS ? Error::success() : makeFault(status);
}

Stream::~Stream() {
  flusher_.forget(*this);
  const auto turn = context_.takeTurn();
  clockQueue_.reset();
  queue_.reset();
  clockTarget_.reset();
}

void Stream::markUnflushed() {
  if (state_.exchange(State::Unflushed) != State::Unwatched)
    return;
  flusher_.watch(*this);
  // The first work after a pause starts at once.
  if (!context_.serial)
    clFlush(getQueue());
}

Error Stream::passMilestone() {
  Event previous(context_, false);
  previous.marker = std::move(milestone_.marker);
  if (Error error = record(milestone_))
    return error;
  // The caller may be the one who is to release a hold that this stream depends on.
  return previous.marker && context_.holds == 0 ? previous.wait() : Error::success();
}

bool Stream::takeUnflushed() {
  State state = State::Flushed;
  if (state_.compare_exchange_strong(state, State::Unwatched))
    return false;
  state_ = State::Flushed;
  return true;
}

void Stream::flush() {
  const auto turn = context_.takeTurn();
  if (gates_.areOpen())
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
  if (!context_.serial)
    clFlush(clockQueue_.get());
  // Otherwise the work being timed could start before its starting time is taken.
  if (Error error = waitFor(time.get(), {}))
    return error;
  return time;
}

Error Stream::record(Event &event) {
  const auto turn = context_.takeTurn();
  auto marker = enqueueMarker(getQueue());
  // Neither a query nor a wait on another queue flushes this one.
  if (context_.serial)
    markUnflushed();
  else
    clFlush(getQueue());
  if (marker && event.timed)
    marker = takeTimeAfter(marker->get());
  if (!marker)
    return marker.takeError();
  event.marker = std::move(*marker);
  event.gates = gates_;
  return Error::success();
}

Error Stream::waitFor(cl_event event, const Gates &gates) {
  // PoCL never runs a command that is queued behind an event that has already failed.
  if (Error error = isComplete(event).takeError())
    return error;
  if (context_.serial && !gates.areOpen()) {
    flush();
    gates_.add(gates);
  }
  if (const cl_int status = clEnqueueBarrierWithWaitList(getQueue(), 1, &event, nullptr))
    return makeError(status, "clEnqueueBarrierWithWaitList");
  markUnflushed();
  return Error::success();
}

Expected<std::unique_ptr<PlatformStream>> Device::createStream(std::uint32_t /*priority*/) {
  const auto turn = context_->takeTurn();
  auto queue = queues_.take();
  if (!queue)
    return queue.takeError();
  return std::make_unique<Stream>(*context_, flusher_, clockQueues_, std::move(*queue));
}

Error Device::blockHostUntilDone(PlatformStream &stream) {
  // clFinish saves 3 us on NVIDIA. Elsewhere it is a last resort: it may also wait for work that is
  // queued meanwhile, and it hides a failure on PoCL.
  if (Event end(*context_, false); !context_->nvidia && !Stream::from(stream).record(end))
    return end.wait();
  const auto turn = context_->takeTurn();
  const cl_int status = clFinish(Stream::from(stream).getQueue());
  return status == CL_SUCCESS ? Error::success() : makeFault(status);
}

Expected<std::unique_ptr<plugin::PlatformHold>> Device::holdStream(PlatformStream &stream) {
  const auto turn = context_->takeTurn();
  auto event = create("clCreateUserEvent", clCreateUserEvent, context_->handle.get());
  if (!event)
    return event.takeError();
  auto hold = std::make_unique<Hold>(*context_, std::move(*event));
  Gates gates;
  gates.add(hold->gate);
  if (Error error = Stream::from(stream).waitFor(hold->event.get(), gates))
    return error;
  return hold;
}

Expected<std::unique_ptr<PlatformEvent>> Device::createEvent(bool timed) {
  return std::make_unique<Event>(*context_, timed);
}

Error Device::recordEvent(PlatformStream &stream, PlatformEvent &event) {
  if (Error error = Stream::from(stream).record(Event::from(event)))
    return error;
  return Stream::from(stream).countCommand();
}

Error Device::waitEvent(PlatformStream &stream, PlatformEvent &event) {
  const auto turn = context_->takeTurn();
  const Event &awaited = Event::from(event);
  if (Error error = Stream::from(stream).waitFor(awaited.marker.get(), awaited.gates))
    return error;
  return Stream::from(stream).countCommand();
}

Expected<bool> Device::queryEvent(PlatformEvent &event) { return Event::from(event).query(); }

Error Device::blockOnEvent(PlatformEvent &event) { return Event::from(event).wait(); }

Expected<std::int64_t> Device::getElapsed(PlatformEvent &start, PlatformEvent &end) {
  const auto turn = context_->takeTurn();
  const auto getTime = [](PlatformEvent &event, cl_ulong &time) {
    return check(clGetEventProfilingInfo(Event::from(event).marker.get(), CL_PROFILING_COMMAND_END,
                                         sizeof time, &time, nullptr),
                 "clGetEventProfilingInfo");
  };
  cl_ulong from = 0;
  cl_ulong to = 0;
  if (Error error = getTime(start, from))
    return error;
  if (Error error = getTime(end, to))
    return error;
  return static_cast<std::int64_t>(to - from);
}

} // namespace streamexecutor::opencl
