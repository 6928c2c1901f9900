#include "memory/Registration.h"
#include "queue/StreamImpl.h"

namespace streamexecutor::detail {

void Submitter::submit(Operation &&operation, const Uses &uses) {
  Submission(stream_, uses).commit(std::move(operation));
}

void Submitter::prepare(Allocation &allocation) {
  if (stream_.recorder || allocation.stamps.find(&stream_))
    return;
  if (const Stamp inherited = allocation.readyAt; !isComplete(inherited)) {
    submit(TaskOp::make(TaskOp::Kind::Inherit,
                        [inherited] { return inherited.timeline->wait(inherited.ticket); }));
    if (stream_.errors.hasFailed())
      return; // The wait may have been skipped, so the next use must ask for it again.
  }
  allocation.stamps.claim(&stream_);
}

Error Submitter::shareWithForeignCode() noexcept {
  while (!stream_.isShared()) {
    if (Error error = stream_.backlog.waitUntilIssued(stream_.getSubmitted()))
      return error;
    const Lock held(lock);
    if (!stream_.backlog.isDeferring())
      stream_.markShared(true);
  }
  return Error::success();
}

void Submitter::skipTo(Ticket ticket) noexcept {
  if (stream_.getSubmitted() < ticket) {
    stream_.markIssued(ticket);
    stream_.markSubmitted(ticket);
  }
}

Submission::Submission(StreamImpl &stream, const Uses &uses) : stream_(stream), uses_(uses) {
  if (!stream.recorder) {
    for (Allocation *allocation : uses.memory)
      stream.submitter.prepare(*allocation);
    for (Registration *registration : uses.host)
      registration->stamps.claim(&stream);
    skipped_ = stream.errors.hasFailed();
    if (!currentTask.timeline && (stream.backlog.isDeferring() || stream.hasPendingTask()))
      stream.backlog.waitForRoom();
  }
  lock_ = std::unique_lock(stream.submitter.lock);
  ticket_ = stream.getSubmitted() + 1;
  skipped_ = skipped_ || stream.errors.hasFailed();
}

void Submission::commit(Operation &&operation) {
  const std::unique_lock lock = std::move(lock_);
  stream_.submitter.lock.assumeHeld();
  if (stream_.recorder)
    return stream_.fail(stream_.recorder->add(std::move(operation), uses_));
  if (skipped_ && !std::holds_alternative<RecordOp>(operation))
    return;

  const auto *const replay = std::get_if<SegmentOp>(&operation);
  const std::uint64_t launches =
      replay ? replay->segment->launchCount : std::holds_alternative<LaunchOp>(operation);
  // A callback must not wait for room in the plugin's queue, so its work is deferred too.
  if (stream_.backlog.isDeferring() || std::holds_alternative<TaskOp>(operation) ||
      (currentTask.timeline && !stream_.isShared())) {
    stream_.backlog.add(ticket_, std::move(operation));
  } else {
    stream_.markSubmitted(ticket_);
    stream_.failAfter(stream_.issue(operation), ticket_ - 1);
    stream_.markIssued(ticket_);
  }
  stream_.submitter.countLaunches(launches);
  for (Allocation *allocation : uses_.memory)
    if (StampList::Slot *slot = allocation->stamps.find(&stream_))
      slot->ticket.store(ticket_, std::memory_order_release);
  for (Registration *registration : uses_.host)
    registration->stamps.find(&stream_)->ticket.store(ticket_, std::memory_order_release);
}

} // namespace streamexecutor::detail
