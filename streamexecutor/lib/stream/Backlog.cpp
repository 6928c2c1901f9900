// Host tasks, the work that waits behind them, and the thread that runs both.
#include "stream/StreamImpl.h"
#include "trace/Observer.h"

#include <pthread.h>

#include <thread>

namespace streamexecutor::detail {
namespace {

/// How long a worker with nothing to do is kept.
constexpr std::chrono::seconds workerPatience{2};

std::size_t getOwnedBytes(const Operation &operation) noexcept {
  if (const auto *task = std::get_if<TaskOp>(&operation))
    return task->ownedBytes;
  std::size_t bytes = 0;
  if (const auto *op = std::get_if<LaunchOp>(&operation))
    for (std::uint32_t i = 0; i < op->launch.argumentCount; ++i)
      bytes += op->launch.kinds[i] == SE_ARGUMENT_VALUE ? op->launch.sizes[i] : 0;
  return bytes;
}

Error call(const TaskOp &task, const DeviceImpl &device) noexcept {
  try {
    return task.function->call();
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

void StreamImpl::waitForRoom() noexcept {
  std::unique_lock lock(mutex_);
  progress_.wait(lock, [&] {
    return backlog_.size() < maxBacklogOperations && backlogBytes_ <= maxBacklogBytes;
  });
}

void StreamImpl::defer(Ticket ticket, Operation &&operation) {
  const bool isTask = std::holds_alternative<TaskOp>(operation);
  const bool held = isShared();
  std::unique_lock lock(mutex_);
  if (!workerRunning_) {
    std::thread([this] { work(); }).detach();
    workerRunning_ = true;
  }
  // All that can throw comes first. The worker leaves the entry alone until it is submitted.
  Entry &entry = backlog_.emplace_back(Entry{ticket, TaskOp{}});
  entry.operation = std::move(operation);
  backlogBytes_ += getOwnedBytes(entry.operation);
  if (held) {
    lock.unlock();
    holdFor(entry);
    lock.lock();
  } else {
    detours_ |= Deferring;
  }
  if (isTask)
    lastTask_ = ticket;
  submitted_ = ticket;
  if (held)
    issued_ = ticket;
  lock.unlock();
  workArrived_.notify_one();
}

void StreamImpl::holdFor(Entry &entry) noexcept {
  Expected<PooledEvent> event = device.events->record(handle_, /*timed=*/false);
  if (!event)
    return failAfter(event.takeError(), entry.ticket - 1);
  entry.beforeHold = std::move(*event);
  SeHold *hold = nullptr;
  if (Error error = device.check(device.api.device.holdStream(device.handle, handle_, &hold),
                                 "holding a stream"))
    return failAfter(error, entry.ticket - 1);
  entry.hold = hold;
  ++device.holds;
}

void StreamImpl::work() noexcept {
  pthread_setname_np(pthread_self(), "se-stream");
  std::unique_lock lock(mutex_);
  const auto hasWork = [&] { return !backlog_.empty() && backlog_.front().ticket <= submitted_; };
  for (;;) {
    if (!workArrived_.wait_for(lock, workerPatience, hasWork)) {
      if (backlog_.empty())
        break;
      continue;
    }
    const Ticket ticket = backlog_.front().ticket;
    const bool isTask = std::holds_alternative<TaskOp>(backlog_.front().operation);
    const std::size_t bytes = getOwnedBytes(backlog_.front().operation);
    {
      Entry entry = std::move(backlog_.front());
      backlog_.pop_front();
      lock.unlock();
      if (isTask)
        runTask(entry);
      else
        runDeferred(entry);
    }
    lock.lock();
    const bool wasFull =
        backlog_.size() + 1 >= maxBacklogOperations || backlogBytes_ > maxBacklogBytes;
    backlogBytes_ -= bytes;
    if (!isIssued(ticket))
      issued_ = ticket;
    if (wasFull || issueWaiters_ > 0)
      progress_.notify_all();
    const bool caughtUp = backlog_.empty();
    if (caughtUp || isTask) {
      lock.unlock();
      if (caughtUp)
        endDeferralIfCaughtUp();
      if (isTask)
        observe(ticket, Error::success());
      lock.lock();
    }
  }
  workerRunning_ = false;
}

void StreamImpl::runTask(Entry &entry) noexcept {
  if (entry.beforeHold) {
    const Error outcome = entry.beforeHold.wait();
    failAfter(outcome, entry.ticket - 1); // Even if a waiter has seen the fault at a later ticket.
    observe(entry.ticket - 1, outcome);
  } else {
    waitForPlugin(entry.ticket - 1);
  }

  currentTask = {this, entry.ticket};
  runningTask_ = entry.ticket;
  auto &task = std::get<TaskOp>(entry.operation);
  if (!hasFailed() || !getFailure()->getAt(entry.ticket) || task.kind == TaskOp::Kind::Inherit) {
    const HostSpan span(device, this, task.getName());
    failAfter(call(task, device), entry.ticket);
  }
  task.function.reset(); // What it captured is dropped as if by the callback.
  runningTask_ = 0;
  currentTask = {};

  if (entry.hold) {
    --device.holds;
    device.api.device.releaseHold(device.handle, entry.hold);
  }
}

void StreamImpl::runDeferred(const Entry &entry) noexcept {
  if (hasFailed() && getFailure()->getAt(entry.ticket) &&
      !std::holds_alternative<RecordOp>(entry.operation))
    return;
  const std::lock_guard lock(pluginMutex_);
  failAfter(issueWatched(entry.operation), entry.ticket - 1);
}

void StreamImpl::endDeferralIfCaughtUp() noexcept {
  if (!(detours_ & Deferring))
    return;
  const std::lock_guard turn(turn_);
  const std::lock_guard lock(mutex_);
  if (backlog_.empty())
    detours_ &= static_cast<std::uint8_t>(~Deferring);
}

} // namespace streamexecutor::detail
