#include "queue/EventRecord.h"

#include "queue/StreamImpl.h"

namespace streamexecutor::detail {

EventRecord::EventRecord(StreamImpl &recordedOn, Ticket at, Ticket lastDownload) noexcept
    : stream(recordedOn), ticket(at), lastDownload_(lastDownload),
      failure_(stream.errors.getFailure()) {}

Error EventRecord::issueRecord() noexcept {
  MemoryDevice &device = stream.device;
  Expected<PooledEvent> event =
      device.events.record(stream.getHandle(), device.info.has(Capability::EventTiming));
  if (event)
    event_ = std::move(*event);
  return event.takeError();
}

Error EventRecord::issueWait(SeStream *waiter) const noexcept {
  const MemoryDevice &device = stream.device;
  const Error error =
      device.call("waiting for an event", device.api.device.waitEvent, waiter, event_.get());
  return error ? error : getInheritedError();
}

bool EventRecord::canWaitOnDevice(const MemoryDevice &device) const noexcept {
  return &device == &stream.device && stream.isIssued(ticket) && event_ &&
         stream.isComplete(lastDownload_);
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

Error EventRecord::wait() const noexcept {
  if (Error error = stream.backlog.waitUntilIssued(ticket))
    return error;
  return finish(event_ ? event_.wait() : stream.wait(ticket));
}

void queueWait(StreamImpl &stream, const std::shared_ptr<EventRecord> &record) {
  if (&record->stream == &stream && !stream.isComplete(record->ticket))
    return; // The stream's own order does it, and carries the error.
  if (record->canWaitOnDevice(stream.device))
    stream.submitter.submit(WaitOp{record});
  else
    stream.submitter.submit(TaskOp::make(TaskOp::Kind::Wait, [record] { return record->wait(); }));
}

Error EventImpl::record(StreamImpl &stream) noexcept {
  Latest added = guard([&]() -> Latest {
    Submission submission(stream, {});
    auto record = std::make_shared<EventRecord>(stream, submission.getTicket(),
                                                stream.staging.getLastDownload());
    stream.staging.addEvent(record);
    submission.commit(RecordOp{record});
    return record;
  });
  const Lock lock(lock_);
  std::swap(latest_, added);
  return latest_.takeError();
}

} // namespace streamexecutor::detail
