#include "stream/EventRecord.h"
#include "stream/StreamAccess.h"

namespace streamexecutor {
namespace detail {

EventRecord::EventRecord(StreamImpl &recordedOn, Ticket at, Ticket lastLanding) noexcept
    : stream(recordedOn), ticket(at), lastLanding_(lastLanding), failure_(stream.getFailure()) {}

Error EventRecord::issueRecord() noexcept {
  DeviceImpl &device = stream.device;
  Expected<PooledEvent> event =
      device.events->record(stream.getHandle(), device.info.has(Capability::EventTiming));
  if (event)
    event_ = std::move(*event);
  return event.takeError();
}

Error EventRecord::issueWait(SeStream *waiter) const noexcept {
  const DeviceImpl &device = stream.device;
  const Error error = device.check(device.api.device.waitEvent(device.handle, waiter, event_.get()),
                                   "waiting for an event");
  return error ? error : getInheritedError();
}

bool EventRecord::canWaitOnDevice(const DeviceImpl &device) const noexcept {
  return &device == &stream.device && stream.isIssued(ticket) && event_ &&
         stream.isComplete(lastLanding_);
}

Error EventRecord::finish(const Error &outcome) const noexcept {
  stream.observe(ticket, outcome);
  const Error inherited = getInheritedError();
  return inherited ? inherited : outcome;
}

Expected<bool> EventRecord::query() const noexcept {
  if (!stream.isIssued(ticket))
    return false;
  const Expected<bool> done = event_ ? event_.query() : stream.poll(ticket);
  if (done && !*done)
    return false;
  if (Error error = finish(done.takeError()))
    return error;
  return true;
}

Error EventRecord::wait() const noexcept {
  if (Error error = stream.waitUntilIssued(ticket))
    return error;
  return finish(event_ ? event_.wait() : stream.wait(ticket));
}

namespace {

/// Null if the event was never recorded.
Expected<std::shared_ptr<EventRecord>> getRecord(const Event &event,
                                                 std::string_view operation) noexcept {
  if (isForked())
    return forkedError(operation);
  if (!Access::impl(event))
    return emptyHandle(operation, "Event");
  return Access::impl(event)->getLatest();
}

Error refuseWhileRecording(const StreamImpl &stream, std::string_view operation) noexcept {
  if (!stream.recording)
    return Error::success();
  return invalid("{} on {}: events cannot be used while recording a graph; order its branches with "
                 "fork and thenJoin",
                 operation, stream.device.id());
}

} // namespace
} // namespace detail

using namespace detail;

Expected<Event> Device::createEvent() const noexcept {
  return withDevice(*this, "createEvent", [](DeviceImpl &device) -> Expected<Event> {
    return Access::make<Event>(std::make_shared<EventImpl>(device));
  });
}

Expected<bool> Event::query() const noexcept {
  const auto record = getRecord(*this, "Event::query");
  if (!record)
    return record.takeError();
  return *record ? (*record)->query() : true;
}

Error Event::blockHostUntilDone() const noexcept {
  const auto record = getRecord(*this, "Event::blockHostUntilDone");
  return record && *record ? (*record)->wait() : record.takeError();
}

Expected<std::chrono::nanoseconds> Event::elapsedSince(const Event &start) const noexcept {
  const std::array records{getRecord(start, "elapsedSince"), getRecord(*this, "elapsedSince")};
  for (const auto &record : records)
    if (!record)
      return record.takeError();
  const DeviceImpl &device = impl_->device;
  if (&start.impl_->device != &device)
    return invalid("elapsedSince: the start event is of {} and the end event of {}",
                   start.impl_->device.id(), device.id());
  if (Error error = device.require(Capability::EventTiming, "elapsedSince"))
    return error;
  if (!*records[0] || !*records[1])
    return invalid("elapsedSince on {}: the {} event was never recorded", device.id(),
                   *records[0] ? "end" : "start");
  for (const auto &record : records)
    if (Error error = (*record)->wait())
      return error;
  const auto elapsed = (*records[1])->getEvent().getElapsedSince((*records[0])->getEvent());
  if (!elapsed)
    return elapsed.takeError();
  return std::chrono::nanoseconds(*elapsed);
}

Stream &Stream::thenRecordEvent(const Event &event) noexcept {
  return queueOn(*this, [&](StreamImpl &stream) {
    EventImpl *const target = Access::impl(event).get();
    if (!target)
      return emptyHandle("thenRecordEvent", "Event");
    if (&target->device != &stream.device)
      return invalid("thenRecordEvent on {}: the event belongs to {}", stream.device.id(),
                     target->device.id());
    if (Error error = refuseWhileRecording(stream, "thenRecordEvent"))
      return error;
    const EventImpl::Latest latest = guard([&]() -> EventImpl::Latest {
      StreamImpl::Submission submission(stream, {});
      auto record = std::make_shared<EventRecord>(stream, submission.getTicket(),
                                                  stream.staging.getLastLanding());
      stream.staging.addWitness(record);
      submission.commit(RecordOp{record});
      return record;
    });
    target->setLatest(latest);
    return latest.takeError();
  });
}

Stream &Stream::thenWaitEvent(const Event &event) noexcept {
  return queueOn(*this, [&](StreamImpl &stream) {
    const auto latest = getRecord(event, "thenWaitEvent");
    if (!latest)
      return latest.takeError();
    if (Error error = refuseWhileRecording(stream, "thenWaitEvent"))
      return error;
    const std::shared_ptr<EventRecord> &record = *latest;
    if (!record)
      return Error::success();
    if (&record->stream == &stream && !stream.isComplete(record->ticket))
      return Error::success(); // The stream's own order does it, and carries the error.
    if (record->canWaitOnDevice(stream.device))
      stream.submit(WaitOp{record});
    else
      stream.submit(TaskOp::make(TaskOp::Kind::Wait, [record] { return record->wait(); }));
    return Error::success();
  });
}

} // namespace streamexecutor
