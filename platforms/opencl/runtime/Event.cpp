#include "opencl/runtime/Device.h"
#include "opencl/runtime/Stream.h"

#include <algorithm>

namespace streamexecutor::opencl {

Expected<bool> isComplete(cl_event event) {
  cl_int state = CL_QUEUED;
  const cl_int status =
      clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr);
  if (status != CL_SUCCESS || state < 0)
    return makeFault(status != CL_SUCCESS ? status : state);
  return state == CL_COMPLETE;
}

void PendingHolds::add(const ReleasedFlag &released) {
  std::erase_if(holds_,
                [&](const ReleasedFlag &known) { return known == released || known->load(); });
  holds_.push_back(released);
}

void PendingHolds::add(const PendingHolds &other) {
  for (const ReleasedFlag &released : other.holds_)
    add(released);
}

bool PendingHolds::areReleased() const {
  return std::all_of(holds_.begin(), holds_.end(),
                     [](const ReleasedFlag &released) { return released->load(); });
}

void PendingHolds::waitUntilReleased() const {
  for (const ReleasedFlag &released : holds_)
    released->wait(false);
}

Event::~Event() {
  const auto driverLock = context_.lockDriver();
  marker.reset();
}

Expected<bool> Event::query() const {
  if (!context_.workarounds.runsWorkInCaller)
    return isComplete(marker.get());
  if (!holds.areReleased())
    return false;
  if (Error error = wait())
    return error;
  return true;
}

Error Event::wait() const {
  holds.waitUntilReleased();
  const auto driverLock = context_.lockDriver();
  cl_event event = marker.get();
  const cl_int status = clWaitForEvents(1, &event);
  // The event's own state says more, and a wait can succeed on an event that has failed.
  if (Error error = isComplete(event).takeError())
    return error;
  return status == CL_SUCCESS ? Error::success() : makeFault(status);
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
  const auto driverLock = context_->lockDriver();
  const Event &awaited = Event::from(event);
  if (Error error = Stream::from(stream).waitFor(awaited.marker.get(), awaited.holds))
    return error;
  return Stream::from(stream).countCommand();
}

Expected<bool> Device::queryEvent(PlatformEvent &event) { return Event::from(event).query(); }

Error Device::blockOnEvent(PlatformEvent &event) { return Event::from(event).wait(); }

Expected<std::int64_t> Device::getElapsed(PlatformEvent &start, PlatformEvent &end) {
  const auto driverLock = context_->lockDriver();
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
