// Learning how far a stream has come. No event is recorded for an operation: a fence is added only
// when somebody asks.
#include "stream/StreamImpl.h"

namespace streamexecutor::detail {

using std::chrono::steady_clock;

void StreamImpl::observe(Ticket ticket, const Error &outcome) noexcept {
  {
    const std::lock_guard lock(mutex_);
    if (isComplete(ticket))
      return; // Old news, perhaps from before a reset.
    if (outcome) {
      // Which downloads came before the fault is not known, so all that have not landed fail too.
      const Ticket lastGood = std::min(ticket, staging.getFirstLanding() - 1);
      failure_->set(outcome, lastGood, Failure::Cause::FailedWork);
      detours_ |= Failed;
    }
    staging.land(ticket, *failure_);
    completed_.store(ticket, std::memory_order_release);
  }
  progress_.notify_all();
}

/// A stamp for foreign work lies one past the end. This gives it an operation that does nothing.
void StreamImpl::takeEmptyTicket(Ticket ticket) noexcept {
  if (submitted_ < ticket)
    submitted_ = issued_ = ticket;
}

void StreamImpl::addFence() noexcept {
  fail(guard([&] {
    Expected<PooledEvent> event = device.events->record(handle_, /*timed=*/false);
    if (event)
      fences_.push_back({issued_, std::move(*event)});
    return event.takeError();
  }));
}

bool StreamImpl::poll(Ticket ticket) noexcept {
  // The worker reports all that lies before a task.
  if (isComplete(ticket) || lastTask_ >= ticket)
    return isComplete(ticket);
  const std::unique_lock lock(pluginMutex_, std::try_to_lock);
  if (!lock || isComplete(ticket))
    return isComplete(ticket);

  if (fences_.empty() || fences_.back().ticket < ticket) {
    if (const std::unique_lock turn(turn_, std::try_to_lock); turn) {
      takeEmptyTicket(ticket);
      if (isIssued(ticket))
        addFence();
    }
  }
  auto fence = fences_.begin();
  for (; fence != fences_.end() && !isComplete(ticket); ++fence) {
    if (isComplete(fence->ticket))
      continue;
    const Expected<bool> done = fence->event.query();
    if (done && !*done)
      break;
    observe(fence->ticket, done.takeError());
  }
  fences_.erase(fences_.begin(), fence);
  return isComplete(ticket);
}

bool StreamImpl::pollEnd() noexcept {
  const bool done = poll(getOwnEnd());
  if (!done || !isShared())
    return done;
  // Only a new fence covers foreign work, and even an idle stream takes a moment to pass one.
  const Ticket end = getEnd();
  const auto deadline = steady_clock::now() + std::chrono::milliseconds(1);
  for (Backoff backoff; !poll(end) && steady_clock::now() < deadline;)
    backoff.pause();
  return isComplete(end);
}

Error StreamImpl::refuseEndlessWait(Ticket ticket) const noexcept {
  if (const Ticket stuck = abandonedTask_; stuck != 0 && stuck == runningTask_ && ticket >= stuck)
    return detail::fail(ErrorCode::Unavailable,
                        "the process is exiting, and a callback on {} has not returned",
                        device.id());
  if (currentTask.stream != this || ticket < currentTask.ticket)
    return Error::success();
  return invalid("a callback on {} cannot wait for its own stream, which is waiting for it",
                 device.id());
}

Error StreamImpl::waitUntilIssued(Ticket ticket) noexcept {
  if (Error error = refuseEndlessWait(ticket))
    return error;
  if (isIssued(ticket))
    return Error::success();
  {
    const std::lock_guard turn(turn_); // Lets a caller that is issuing it finish.
    takeEmptyTicket(ticket);
  }
  std::unique_lock lock(mutex_);
  ++issueWaiters_;
  progress_.wait(lock, [&] { return isIssued(ticket); });
  --issueWaiters_;
  return Error::success();
}

void StreamImpl::waitForPlugin(Ticket ticket) noexcept {
  const std::shared_lock lock(handleMutex_);
  if (isComplete(ticket))
    return;
  // The worker reports a task itself, once it has let go of all that the task held.
  const Ticket issued = issued_;
  const Ticket covered = lastTask_ > ticket ? ticket : issued;
  observe(covered, device.check(device.api.device.blockHostUntilDone(device.handle, handle_),
                                "queued work"));
}

void StreamImpl::waitForWorker(Ticket ticket) noexcept {
  std::unique_lock lock(mutex_);
  progress_.wait(lock, [&] { return isComplete(ticket); });
}

Error StreamImpl::wait(Ticket ticket) noexcept {
  if (isComplete(ticket))
    return Error::success();
  if (Error error = waitUntilIssued(ticket))
    return error;
  // The plugin might make us wait for a later task too, or after a fault, not for an earlier one.
  if (const Ticket upToTask = std::min<Ticket>(ticket, lastTask_); !isComplete(upToTask))
    waitForWorker(upToTask);
  waitForPlugin(ticket);
  return Error::success();
}

steady_clock::time_point getExitDeadline() noexcept {
  using namespace std::chrono_literals;
  // Other streams may well be waiting for a callback that calls exit.
  return steady_clock::now() + (currentTask.stream ? 100ms : 5s);
}

void StreamImpl::waitAtExit(steady_clock::time_point &deadline) noexcept {
  const Ticket end = getOwnEnd();
  Ticket seen = completed_;
  for (Backoff backoff; hasPendingTask() && !isComplete(end); backoff.pause()) {
    if (refuseEndlessWait(end))
      return;
    const Ticket running = runningTask_;
    if (std::exchange(seen, completed_) != completed_ || running == 0)
      deadline = getExitDeadline();
    else if (steady_clock::now() > deadline)
      abandonedTask_ = running;
  }
  consumeError(wait(end));
}

} // namespace streamexecutor::detail
