// Learning how far a stream has come. No event is recorded for an operation: a fence is added only
// when somebody asks.
#include "stream/StreamImpl.h"

namespace streamexecutor::detail {

void StreamImpl::observe(Ticket ticket, const Error &outcome) noexcept {
  {
    const std::lock_guard lock(mutex_);
    if (isComplete(ticket))
      return; // Old news, perhaps from before a reset.
    if (outcome) {
      failure_->set(outcome, ticket);
      detours_ |= Failed;
    }
    staging.land(ticket, outcome ? nullptr : failure_.get());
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
  failAfter(guard([&] {
              Expected<PooledEvent> event = device.events->record(handle_, /*timed=*/false);
              if (event)
                fences_.push_back({issued_, std::move(*event)});
              return event.takeError();
            }),
            submitted_);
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
  // A fence at the end of a shared stream moves that end, so a loop of queries would never catch up.
  const Ticket earlier = polledEnd_;
  const Ticket end = isShared() && earlier != 0 && earlier >= submitted_ ? earlier : getEnd();
  const bool done = poll(end);
  polledEnd_ = done ? 0 : end;
  return done;
}

Error StreamImpl::refuseSelfWait(Ticket ticket) const noexcept {
  if (currentTask.stream != this || ticket < currentTask.ticket)
    return Error::success();
  return invalid("a callback on {} cannot wait for its own stream, which is waiting for it",
                 device.id());
}

Error StreamImpl::waitUntilIssued(Ticket ticket) noexcept {
  if (Error error = refuseSelfWait(ticket))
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

Error StreamImpl::wait(Ticket ticket) noexcept {
  if (isComplete(ticket))
    return Error::success();
  if (Error error = waitUntilIssued(ticket))
    return error;
  if (lastTask_ < ticket) {
    waitForPlugin(ticket);
  } else {
    // The plugin might make us wait for a later task too.
    std::unique_lock lock(mutex_);
    progress_.wait(lock, [&] { return isComplete(ticket); });
  }
  return Error::success();
}

} // namespace streamexecutor::detail
