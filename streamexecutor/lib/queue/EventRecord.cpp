#include "queue/EventRecord.h"

#include "queue/StreamImpl.h"

namespace streamexecutor::detail {

EventRecord::EventRecord(StreamImpl &recordedOn, Ticket at, Ticket lastDownload) noexcept
    : stream(recordedOn), ticket(at), lastDownload_(lastDownload),
      failure_(stream.errors.getFailure()) {}

Error EventRecord::issueRecord() noexcept {
  MemoryDevice &device = stream.device;
  stream.failureWatch.queueOwedCopy();
  Expected<PooledEvent> event =
      device.events.record(stream.getHandle(), device.info.has(Capability::EventTiming));
  if (event)
    event_ = std::move(*event);
  return event.takeError();
}

Error EventRecord::issueWait(SeStream *waiter, PassesError passesError) const noexcept {
  const MemoryDevice &device = stream.device;
  const Error error =
      device.call("waiting for an event", device.api.device.waitEvent, waiter, event_.get());
  return error || passesError == PassesError::No ? error : getInheritedError();
}

bool EventRecord::canWaitOnDevice(const MemoryDevice &device) const noexcept {
  return &device == &stream.device && stream.isIssued(ticket) && event_ &&
         stream.isComplete(lastDownload_) && !stream.failureWatch.hasUnread(ticket);
}

Error EventRecord::finish(const Error &outcome) const noexcept {
  stream.progress.complete(ticket, outcome);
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

bool EventRecord::hasPassed() const noexcept {
  const Expected<bool> done = stream.isIssued(ticket) && event_ ? event_.query() : false;
  return !done || *done;
}

Error EventRecord::wait(Clock::time_point deadline, PassesError passesError) const noexcept {
  deadline = std::min(deadline, exitLimit.load());
  const BlockingWait blocking({&stream, ticket, /*isExact=*/true, shared_from_this()},
                              deadline != noDeadline);
  if (blocking.getRefusal())
    return blocking.getRefusal();
  Error carried;
  if (deadline == noDeadline) {
    stream.backlog.waitUntilIssued(ticket);
    if (Error refused = event_ ? Error::success() : stream.wait(ticket))
      return refused;
    carried = finish(event_ ? event_.wait() : Error::success());
  } else {
    const auto isDone = [&] {
      const Expected<bool> done = query();
      carried = done.takeError();
      return !done || *done;
    };
    if (Error timedOut = pollUntil(stream.device, deadline, isDone))
      return timedOut;
  }
  return passesError == PassesError::Yes ? carried : Error::success();
}

std::shared_ptr<EventRecord> queueRecord(StreamImpl &stream) {
  Submission submission(stream, {});
  auto record = std::make_shared<EventRecord>(stream, submission.getTicket(),
                                              stream.staging.getLastDownload());
  stream.staging.addEvent(record);
  submission.commit(RecordOp{record});
  return record;
}

void queueWait(StreamImpl &stream, const std::shared_ptr<EventRecord> &record,
               PassesError passesError) {
  if (&record->stream == &stream && !stream.isComplete(record->ticket))
    return; // The stream's own order does it, and carries the error.
  const Awaited awaited{&record->stream, record->ticket, /*isExact=*/true, record};
  // A wait on the device always passes on a fault.
  if (record->canWaitOnDevice(stream.device) &&
      (passesError == PassesError::Yes || stream.device.faultsStopAllStreams()))
    return stream.submitter.submitWait(WaitOp{record, passesError}, awaited);
  stream.submitter.submitWait(
      TaskOp::make(passesError == PassesError::Yes ? TaskOp::Kind::Wait : TaskOp::Kind::Order,
                   [record, passesError] { return record->wait(noDeadline, passesError); }),
      awaited);
}

Error EventImpl::record(StreamImpl &stream) noexcept {
  Latest added = guard([&]() -> Latest { return queueRecord(stream); });
  const Lock lock(lock_);
  std::swap(latest_, added);
  return latest_.takeError();
}

} // namespace streamexecutor::detail
