#include "queue/StreamImpl.h"

namespace streamexecutor::detail {

void Progress::complete(Ticket ticket, const Error &outcome) noexcept {
  Lock lock(mutex_);
  if (stream_.isComplete(ticket))
    return; // Old news, perhaps from before a reset.
  stream_.failureWatch.check(ticket);
  // Which downloads came before a fault is not known, so all that are still staged fail too.
  if (outcome) {
    stream_.failAfter(outcome, std::min(ticket, stream_.staging.getFirstDownload() - 1));
    noteFault(stream_, stream_.getCompleted());
  }
  stream_.dependencies.removeUpTo(ticket);
  stream_.staging.deliverDownloads(ticket);
  stream_.markComplete(ticket);
  lock.unlock();
  completed_.notify_all();
}

void Progress::completeAll() noexcept {
  const Lock fences(fenceMutex_);
  const std::lock_guard handle(handleMutex_);
  Lock submissions(stream_.submitter.lock);
  const Ticket end = stream_.getEnd();
  stream_.markShared(false); // First, so that nobody takes a stamp past the new end.
  stream_.submitter.skipTo(end);
  submissions.unlock();
  complete(end, Error::success());
  fences_.clear();
}

/// A fence is queued like any other work, so this gives up if another thread is queuing some.
Error Progress::tryAddFence(Ticket ticket) noexcept {
  const std::unique_lock submissions(stream_.submitter.lock, std::try_to_lock);
  const std::unique_lock issuing(stream_.backlog.issueMutex, std::try_to_lock);
  if (!submissions || !issuing)
    return Error::success();
  stream_.submitter.lock.assumeHeld();
  stream_.submitter.skipTo(ticket);
  if (!stream_.isIssued(ticket))
    return Error::success();
  stream_.failureWatch.queueOwedCopy();
  return guard([&] {
    fenceMutex_.assumeHeld();
    Expected<PooledEvent> event = stream_.device.events.record(stream_.getHandle(), false);
    if (event)
      fences_.add(stream_.getIssued(), std::move(*event));
    return event.takeError();
  });
}

bool Progress::poll(Ticket ticket) noexcept {
  // The worker reports all that lies before a task.
  if (stream_.isComplete(ticket) || stream_.getLastTask() >= ticket)
    return stream_.isComplete(ticket);
  if (const std::unique_lock lock(fenceMutex_, std::try_to_lock);
      lock && !stream_.isComplete(ticket)) {
    fenceMutex_.assumeHeld();
    const Error refused = fences_.covers(ticket) ? Error::success() : tryAddFence(ticket);
    // A device that has died records no event, and runs no more of the work either.
    if (refused.getCode() == ErrorCode::DeviceFault && !stream_.hasPendingTask())
      complete(ticket, refused);
    else
      stream_.fail(refused);
    fences_.collect(stream_, ticket, std::bind_front(&Progress::complete, this));
  }
  return stream_.isComplete(ticket);
}

bool Progress::pollEnd() noexcept {
  const bool done = poll(stream_.getSubmitted());
  if (!done || !stream_.isShared())
    return done;
  // Only a new fence covers foreign work, and even an idle stream takes a moment to pass one.
  const Ticket end = stream_.getEnd();
  const Clock::time_point deadline = Clock::now() + std::chrono::milliseconds(1);
  for (Backoff backoff; !poll(end) && Clock::now() < deadline;)
    backoff.pause();
  return stream_.isComplete(end);
}

void Progress::waitForPlugin(Ticket ticket) noexcept {
  const std::shared_lock lock(handleMutex_);
  if (stream_.isComplete(ticket))
    return;
  // The wait covers all that is issued, but the worker reports a later task itself, once it has let
  // go of all that the task held.
  const Ticket issued = stream_.getIssued();
  const Ticket covered = stream_.getLastTask() > ticket ? ticket : issued;
  if (stream_.failureWatch.owesCopy(covered)) {
    const Lock submissions(stream_.submitter.lock);
    const Lock issuing(stream_.backlog.issueMutex);
    stream_.failureWatch.queueOwedCopy();
  }
  const DriverDevice &device = stream_.device;
  const SeStatus status = device.api.device.blockHostUntilDone(device.handle, stream_.getHandle());
  complete(covered, device.check(status, "queued work"));
}

Error Progress::waitUntilIssued(Ticket ticket) noexcept {
  if (stream_.isIssued(ticket))
    return Error::success();
  const BlockingWait blocking({&stream_, ticket, /*isExact=*/true}, /*hasTimeout=*/false);
  if (!blocking.getRefusal())
    stream_.backlog.waitUntilIssued(ticket);
  return blocking.getRefusal();
}

Error Progress::wait(Ticket ticket, Clock::time_point deadline) noexcept {
  if (stream_.isComplete(ticket))
    return Error::success();
  deadline = std::min(deadline, exitLimit.load());
  // A wait in the plugin has no timeout. It also covers work that is queued while it starts, which
  // may be waiting on the device for a stream that is held for the caller.
  const bool polls =
      deadline != noDeadline || (currentTask.timeline && currentTask.timeline->isShared());
  if (polls && poll(ticket))
    return Error::success();
  const BlockingWait blocking({&stream_, ticket}, deadline != noDeadline);
  if (blocking.getRefusal())
    return blocking.getRefusal();
  if (!polls)
    stream_.backlog.waitUntilIssued(ticket);
  // The plugin might make us wait for a later task too, or after a fault, not for an earlier one.
  // So wait for the worker as far as it reports.
  if (const Ticket reported = std::min(ticket, stream_.getLastTask());
      !stream_.isComplete(reported)) {
    Lock lock(mutex_);
    completed_.wait_until(lock, deadline, [&] { return stream_.isComplete(reported); });
  }
  if (polls)
    return pollUntil(stream_.device, deadline, [&] { return poll(ticket); });
  waitForPlugin(ticket);
  return Error::success();
}

} // namespace streamexecutor::detail
