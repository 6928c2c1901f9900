#include "memory/Registration.h"
#include "queue/StreamImpl.h"

namespace streamexecutor::detail {

void Submitter::submit(Operation &&operation, const Uses &uses) {
  Submission(stream_, uses).commit(std::move(operation));
}

void Submitter::submitWait(Stamp awaited) {
  // A shared stream's later events reach the plugin at once, and the other stream may go on to wait
  // for one. So the task must wait for a fence from before that.
  const bool usesFence = stream_.isShared();
  if (usesFence)
    awaited.timeline->poll(awaited.ticket);
  submitWait(TaskOp::make(TaskOp::Kind::Order,
                          [awaited] { return awaited.timeline->wait(awaited.ticket); }),
             {static_cast<StreamImpl *>(awaited.timeline), awaited.ticket, usesFence});
}

void Submitter::submitWait(Operation &&operation, Awaited awaited) {
  Submission submission(stream_, {});
  if (!submission.isSkipped())
    stream_.dependencies.add(submission.getTicket(), std::move(awaited));
  submission.commit(std::move(operation));
  // Keeps the list short for a caller that never waits.
  constexpr std::size_t dependenciesBetweenPolls = 128;
  if ((stream_.dependencies.size() + 1) % dependenciesBetweenPolls == 0)
    stream_.poll(submission.getTicket());
}

void Submitter::prepare(Allocation &allocation) {
  if (stream_.recorder || allocation.stamps.find(&stream_))
    return;
  if (const Stamp inherited = allocation.readyAt; !isComplete(inherited)) {
    submitWait(inherited);
    if (stream_.errors.hasFailed())
      return; // The wait may have been skipped, so the next use must ask for it again.
  }
  allocation.stamps.claim(&stream_);
}

Error Submitter::shareWithForeignCode() noexcept {
  while (!stream_.isShared()) {
    if (Error error = stream_.progress.waitUntilIssued(stream_.getSubmitted()))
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
    return noteSkipped(stream_, uses_.writes);

  const auto *const replay = std::get_if<SegmentOp>(&operation);
  const std::uint64_t launches =
      replay ? replay->segment->launchCount : std::holds_alternative<LaunchOp>(operation);
  // A callback must not wait for room in the plugin's queue, so its work is deferred too.
  if (stream_.backlog.isDeferring() || std::holds_alternative<TaskOp>(operation) ||
      (currentTask.timeline && !stream_.isShared())) {
    stream_.backlog.add(ticket_, std::move(operation), uses_.writes);
  } else {
    stream_.markSubmitted(ticket_);
    stream_.failAfter(stream_.issue(operation), ticket_ - 1);
    noteOutcome(stream_, uses_.writes, ticket_);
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
