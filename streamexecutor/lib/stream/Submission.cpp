// How an operation gets its ticket and stamps, and where it goes next.
#include "graph/GraphRecorder.h"
#include "graph/GraphSegment.h"
#include "memory/Allocation.h"
#include "memory/Registration.h"
#include "stream/StreamImpl.h"
#include "trace/Observer.h"

namespace streamexecutor::detail {
namespace {

std::uint64_t countLaunches(const Operation &operation) noexcept {
  if (const auto *op = std::get_if<SegmentOp>(&operation))
    return op->segment->getLaunchCount();
  return std::holds_alternative<LaunchOp>(operation) ? 1 : 0;
}

} // namespace

void StreamImpl::prepare(Allocation &allocation) {
  if (recording || allocation.stamps.find(this))
    return;
  if (const Stamp inherited = allocation.readyAt;
      inherited.stream && !inherited.stream->isComplete(inherited.ticket)) {
    submit(TaskOp::make(TaskOp::Kind::Inherit,
                        [inherited] { return inherited.stream->wait(inherited.ticket); }));
    if (hasFailed())
      return; // The wait may have been skipped, so the next use must ask for it again.
  }
  allocation.stamps.claim(this);
}

StreamImpl::Submission::Submission(StreamImpl &stream, const Uses &uses)
    : stream_(stream), uses_(uses) {
  if (!stream.recording) {
    for (Allocation *allocation : uses.memory)
      stream.prepare(*allocation);
    for (Registration *registration : uses.host)
      registration->stamps.claim(&stream);
    skipped_ = stream.hasFailed();
    if (!currentTask.stream && (stream.detours_ & Deferring || stream.hasPendingTask()))
      stream.waitForRoom();
  }
  turn_ = std::unique_lock(stream.turn_);
  ticket_ = stream.submitted_.load(std::memory_order_relaxed) + 1;
  skipped_ = skipped_ || stream.hasFailed();
}

void StreamImpl::Submission::commit(Operation &&operation) {
  const std::unique_lock turn = std::move(turn_);
  StreamImpl &s = stream_;
  if (s.recording)
    return s.fail(s.recording->add(std::move(operation), uses_));
  if (skipped_ && !std::holds_alternative<RecordOp>(operation))
    return;

  const std::uint64_t launches = countLaunches(operation);
  const bool deferring = (s.detours_.load(std::memory_order_acquire) & Deferring) != 0;
  // A callback must not wait for room in the plugin's queue, so its work is deferred too.
  if (deferring || std::holds_alternative<TaskOp>(operation) ||
      (currentTask.stream && !s.isShared())) {
    s.defer(ticket_, std::move(operation));
  } else {
    s.submitted_.store(ticket_, std::memory_order_release);
    s.failAfter(s.issueWatched(operation), ticket_ - 1);
    s.issued_.store(ticket_, std::memory_order_release);
  }
  s.launches_.store(s.launches_.load(std::memory_order_relaxed) + launches,
                    std::memory_order_relaxed);
  for (Allocation *allocation : uses_.memory)
    if (StampList::Slot *slot = allocation->stamps.find(&s))
      slot->ticket.store(ticket_, std::memory_order_release);
  for (Registration *registration : uses_.host)
    registration->stamps.find(&s)->ticket.store(ticket_, std::memory_order_release);
}

void StreamImpl::submit(Operation &&operation, const Uses &uses) {
  Submission(*this, uses).commit(std::move(operation));
}

Error StreamImpl::issueWatched(const Operation &operation) noexcept {
  if (detours_.load(std::memory_order_relaxed) & Observed) [[unlikely]]
    return issueObserved(*this, operation);
  return issue(*this, operation);
}

Error StreamImpl::shareWithForeignCode() noexcept {
  while (!isShared()) {
    if (Error error = waitUntilIssued(submitted_))
      return error;
    const std::lock_guard turn(turn_);
    if (!(detours_ & Deferring))
      shared_ = true;
  }
  return Error::success();
}

} // namespace streamexecutor::detail
