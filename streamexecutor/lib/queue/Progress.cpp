#include "queue/StreamImpl.h"

namespace streamexecutor::detail {

void Progress::complete(Ticket ticket, const Error &outcome) noexcept {
  Lock lock(mutex_);
  if (stream_.isComplete(ticket))
    return; // Old news, perhaps from before a reset.
  // Which downloads came before a fault is not known, so all that are still staged fail too.
  if (outcome)
    stream_.failAfter(outcome, std::min(ticket, stream_.staging.getFirstDownload() - 1));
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
void Progress::tryAddFence(Ticket ticket) noexcept {
  const std::unique_lock submissions(stream_.submitter.lock, std::try_to_lock);
  const std::unique_lock issuing(stream_.backlog.issueMutex, std::try_to_lock);
  if (!submissions || !issuing)
    return;
  stream_.submitter.lock.assumeHeld();
  stream_.submitter.skipTo(ticket);
  if (!stream_.isIssued(ticket))
    return;
  stream_.fail(guard([&] {
    fenceMutex_.assumeHeld();
    Expected<PooledEvent> event = stream_.device.events.record(stream_.getHandle(), false);
    if (event)
      fences_.add(stream_.getIssued(), std::move(*event));
    return event.takeError();
  }));
}

bool Progress::poll(Ticket ticket) noexcept {
  // The worker reports all that lies before a task.
  if (stream_.isComplete(ticket) || stream_.getLastTask() >= ticket)
    return stream_.isComplete(ticket);
  if (const std::unique_lock lock(fenceMutex_, std::try_to_lock);
      lock && !stream_.isComplete(ticket)) {
    fenceMutex_.assumeHeld();
    if (!fences_.covers(ticket))
      tryAddFence(ticket);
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
  const DriverDevice &device = stream_.device;
  const SeStatus status = device.api.device.blockHostUntilDone(device.handle, stream_.getHandle());
  complete(covered, device.check(status, "queued work"));
}

Error Progress::wait(Ticket ticket) noexcept {
  if (stream_.isComplete(ticket))
    return Error::success();
  if (Error error = stream_.backlog.waitUntilIssued(ticket))
    return error;
  // The plugin might make us wait for a later task too, or after a fault, not for an earlier one.
  // So wait for the worker as far as it reports.
  if (const Ticket reported = std::min(ticket, stream_.getLastTask());
      !stream_.isComplete(reported)) {
    Lock lock(mutex_);
    completed_.wait(lock, [&] { return stream_.isComplete(reported); });
  }
  waitForPlugin(ticket);
  return Error::success();
}

} // namespace streamexecutor::detail
