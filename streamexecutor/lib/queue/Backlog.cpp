#include "queue/StreamImpl.h"
#include "support/Process.h"

namespace streamexecutor::detail {
namespace {

/// How long a worker with nothing to do is kept.
constexpr std::chrono::seconds idleWorkerTimeout{2};
/// Past either limit, a caller that is not a callback waits.
constexpr std::size_t maxEntries = std::size_t{1} << 16;
constexpr std::size_t maxOwnedBytes = std::size_t{256} << 20;

/// Those of all streams.
std::atomic<std::size_t> pendingCallbacks{0};

std::size_t getOwnedBytes(const Operation &operation) noexcept {
  if (const auto *task = std::get_if<TaskOp>(&operation))
    return task->ownedBytes;
  std::size_t bytes = 0;
  if (const auto *op = std::get_if<LaunchOp>(&operation))
    for (std::uint32_t i = 0; i < op->launch.argumentCount; ++i)
      bytes += op->launch.kinds[i] == SE_ARGUMENT_VALUE ? op->launch.sizes[i] : 0;
  return bytes;
}

Error call(const TaskOp &task, const MemoryDevice &device) noexcept {
  try {
    return copyError(task.function->call());
  } catch (...) {
    Error thrown = currentException();
    if (task.kind != TaskOp::Kind::Callback)
      return thrown;
    return guard([&] {
      return fail(thrown.getCode(), "a callback on {} threw: {}", device.id(), thrown.getMessage());
    });
  }
}

} // namespace

bool Backlog::isFull() const noexcept {
  return entries_.size() >= maxEntries || ownedBytes_ > maxOwnedBytes;
}

void Backlog::waitForRoom() noexcept {
  Lock lock(mutex_);
  while (isFull())
    issued_.wait(lock);
}

void Backlog::add(Ticket ticket, Operation &&operation, Writes writes) {
  const bool isTask = std::holds_alternative<TaskOp>(operation);
  const bool held = stream_.isShared();
  Entry added{ticket, TaskOp{}, held};
  if (!held && !writes.empty()) {
    added.writes.assign(writes.begin(), writes.end());
    added.queued = FailedWrites::now();
  }
  Lock lock(mutex_);
  if (!hasWorker_)
    startThread("se-stream", [this] { work(); });
  hasWorker_ = true;
  // All that can throw comes first. The worker leaves the entry alone until it is submitted.
  Entry &entry = entries_.emplace_back(std::move(added));
  entry.operation = std::move(operation);
  ownedBytes_ += getOwnedBytes(entry.operation);
  if (const auto *task = std::get_if<TaskOp>(&entry.operation)) {
    if (task->kind == TaskOp::Kind::Callback) {
      ++pendingCallbacks;
      lastCallback_ = ticket;
    } else if (task->kind != TaskOp::Kind::Copy) {
      lastWait_ = ticket;
    }
  }
  if (held) {
    lastHeldTask_ = ticket;
    lock.unlock();
    holdFor(entry);
    noteOutcome(stream_, writes, ticket); // As for the work around it, which the plugin has.
    lock.lock();
  } else {
    deferring_ = true;
  }
  if (isTask)
    stream_.markTask(ticket);
  stream_.markSubmitted(ticket);
  if (held)
    stream_.markIssued(ticket);
  lock.unlock();
  added_.notify_one();
}

void Backlog::holdFor(Entry &entry) noexcept {
  stream_.failureWatch.queueOwedCopy();
  Expected<PooledEvent> event = stream_.device.events.record(stream_.getHandle(), /*timed=*/false);
  if (!event)
    return stream_.failAfter(event.takeError(), entry.ticket - 1);
  entry.beforeHold = std::move(*event);
  const Expected<SeHold *> hold = stream_.device.holds.hold(stream_.getHandle());
  stream_.failAfter(hold.takeError(), entry.ticket - 1);
  entry.hold = hold ? *hold : nullptr;
}

bool Backlog::noteWrittenAfterTasks(Writes writes) noexcept {
  const FailedWrites::Moment queued = FailedWrites::now();
  const Lock lock(mutex_);
  if (lastHeldTask_ == 0)
    return false;
  for (const Write &write : writes) {
    const WriteBehindTask behind{lastHeldTask_, write, queued};
    runWithReserve([&] {
      mutex_.assumeHeld();
      writesBehindTasks_.add(behind);
    });
  }
  return true;
}

void Backlog::finishHeldTask(Ticket ticket) noexcept {
  const bool succeeded = !stream_.errors.getAt(ticket + 1);
  const Lock lock(mutex_);
  for (const WriteBehindTask &behind : writesBehindTasks_.get()) {
    if (!succeeded || behind.ticket > ticket)
      break;
    noteWritten({&behind.write, 1}, behind.queued);
  }
  writesBehindTasks_.removeUpTo(ticket);
  if (lastHeldTask_ == ticket)
    lastHeldTask_ = 0;
}

void Backlog::work() noexcept {
  isStreamWorker = true;
  Lock lock(mutex_);
  for (;;) {
    if (entries_.empty() || entries_.front().ticket > stream_.getSubmitted()) {
      if (added_.wait_for(lock, idleWorkerTimeout) == std::cv_status::timeout && entries_.empty())
        break;
      continue;
    }
    const bool wasFull = isFull();
    Entry entry = std::move(entries_.front());
    entries_.pop_front();
    lock.unlock();
    const Ticket ticket = entry.ticket;
    const bool isTask = std::holds_alternative<TaskOp>(entry.operation);
    const std::size_t bytes = getOwnedBytes(entry.operation);
    run(std::move(entry));

    lock.lock();
    if (!stream_.isIssued(ticket))
      stream_.markIssued(ticket);
    if (wasFull || isFull() || issueWaiters_ > 0)
      issued_.notify_all();
    ownedBytes_ -= bytes;
    const bool caughtUp = entries_.empty();
    if (!caughtUp && !isTask)
      continue;
    lock.unlock();
    if (caughtUp)
      stopDeferringIfEmpty();
    if (isTask)
      stream_.progress.complete(ticket, Error::success());
    lock.lock();
  }
  hasWorker_ = false;
}

void Backlog::run(Entry entry) noexcept {
  auto *const task = std::get_if<TaskOp>(&entry.operation);
  const Ticket previous = entry.ticket - 1;
  if (!task) {
    const Lock lock(issueMutex);
    if (!stream_.errors.getAt(entry.ticket) || isNeverSkipped(entry.operation))
      stream_.failAfter(stream_.issue(entry.operation), previous);
    return noteOutcome(stream_, entry.writes, entry.ticket, entry.queued);
  }
  if (entry.beforeHold) {
    const Error outcome = entry.beforeHold.wait();
    stream_.failAfter(outcome, previous); // Even if a waiter has seen the fault at a later ticket.
    stream_.progress.complete(previous, outcome);
  } else {
    stream_.progress.waitForPlugin(previous);
  }

  runTask(entry, *task);
  if (entry.held)
    finishHeldTask(entry.ticket);
  if (entry.hold)
    stream_.device.holds.release(entry.hold);
}

void Backlog::runTask(const Entry &entry, TaskOp &task) noexcept {
  currentTask = {&stream_, entry.ticket};
  isInCallback = task.kind == TaskOp::Kind::Callback;
  runningTask_ = entry.ticket;
  Error error = stream_.errors.getAt(entry.ticket);
  const bool failedBefore = static_cast<bool>(error);
  if (!error || isNeverSkipped(entry.operation)) {
    error = runHostWork(stream_.device, stream_.getSerial(), task.getName(),
                        [&] { return call(task, stream_.device); });
    stream_.failAfter(error, entry.ticket);
  }
  if (!error)
    noteWritten(entry.writes, entry.queued);
  else if (entry.held && (!failedBefore || task.kind == TaskOp::Kind::Copy))
    noteFault(stream_, entry.ticket - 1); // The plugin runs the later work all the same.
  else
    noteSkipped(stream_, entry.writes, entry.queued);
  task.function.reset(); // What it captured is dropped as if by the callback.
  if (task.kind == TaskOp::Kind::Callback)
    --pendingCallbacks;
  runningTask_ = 0;
  isInCallback = false;
  currentTask = {};
}

void Backlog::stopDeferringIfEmpty() noexcept {
  if (!isDeferring())
    return;
  const Lock submissions(stream_.submitter.lock);
  const Lock lock(mutex_);
  deferring_ = !entries_.empty();
}

Error Backlog::refuseIfAbandoned(Ticket ticket) const noexcept {
  if (const Ticket stuck = abandonedTask_; stuck != 0 && stuck == runningTask_ && ticket >= stuck)
    return fail(ErrorCode::Unavailable,
                "the process is exiting, and a callback on {} has not returned",
                stream_.device.id());
  return Error::success();
}

void Backlog::waitUntilIssued(Ticket ticket) noexcept {
  if (stream_.isIssued(ticket))
    return;
  Lock submissions(stream_.submitter.lock); // Lets a caller that is issuing it finish.
  stream_.submitter.skipTo(ticket);
  submissions.unlock();
  Lock lock(mutex_);
  ++issueWaiters_;
  issued_.wait(lock, [&] { return stream_.isIssued(ticket); });
  --issueWaiters_;
}

void Backlog::waitUnlessBehindCallback() const noexcept {
  const Ticket end = stream_.getSubmitted();
  for (Backoff backoff; isDeferring() && !stream_.isIssued(end); backoff.pause())
    if (!stream_.isComplete(lastCallback_) ||
        (!stream_.isComplete(lastWait_) && pendingCallbacks > 0) || findKernelStream())
      return;
}

Clock::time_point getExitDeadline() noexcept {
  using namespace std::chrono_literals;
  // Other streams may well be waiting for a callback that calls exit.
  return Clock::now() + (currentTask.timeline ? 100ms : 5s);
}

void Backlog::waitAtExit(Ticket end, Clock::time_point &deadline) noexcept {
  Ticket seen = stream_.getCompleted();
  for (Backoff backoff; stream_.hasPendingTask() && !stream_.isComplete(end); backoff.pause()) {
    if (stream_.dependsOnCaller(end) || Clock::now() > exitLimit.load())
      return;
    const Ticket running = runningTask_;
    if (std::exchange(seen, stream_.getCompleted()) != stream_.getCompleted() || running == 0)
      deadline = getExitDeadline();
    else if (Clock::now() > deadline)
      abandonedTask_ = running;
  }
  consumeError(stream_.wait(end));
}

} // namespace streamexecutor::detail
