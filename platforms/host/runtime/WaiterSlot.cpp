#include "host/runtime/WaiterSlot.h"

#include "host/runtime/BorrowedThread.h"
#include "host/runtime/Stream.h"

#include <sched.h>

#include <algorithm>
#include <thread>
#include <utility>

namespace streamexecutor::host {
namespace {

constexpr std::uint64_t offeredStep = 1;
constexpr std::uint64_t takenStep = 2;
constexpr std::uint64_t doneStep = 4;

/// A longer queue has its workers by now, and watching it closely would slow down tiny launches.
constexpr std::uint64_t mostCommands = 16;
/// Calling a worker back costs more than a job, so one that was needed is kept for this many.
constexpr unsigned jobsAfterWorkerWasNeeded = 16;
/// Looking at a command holds up the stream's thread, so after one that did not suit, this many
/// waits do not look.
constexpr unsigned waitsAfterUnsuitedCommand = 16;
/// A worker would take this long to start a piece, so only a longer delay is time lost.
constexpr std::chrono::microseconds usualDelay{2};
/// About what it costs to call a worker back.
constexpr std::chrono::microseconds mostTimeLost{50};

} // namespace

void WaiterSlot::waitFor(Timeline &completed, std::uint64_t count) noexcept {
  const std::uint64_t done = completed.get();
  if (done >= count)
    return;
  if (int none = -1; count - done > mostCommands || !BorrowedThread::hasEnoughStack() ||
                     !core_.compare_exchange_strong(none, std::max(sched_getcpu(), 0))) {
    completed.waitFor(count);
    return;
  }
  pollAndHelp(completed, count);
  core_.store(-1);
  completed.sleepUntil(count);
}

void WaiterSlot::pollAndHelp(Timeline &completed, std::uint64_t count) noexcept {
  if (waitsWithoutCommands_ > 0)
    --waitsWithoutCommands_;
  else if (consumerLock.isFree() && !tryCommands(completed, count))
    waitsWithoutCommands_ = waitsAfterUnsuitedCommand;
  Clock::time_point lastBusy = Clock::now();
  do {
    // In this order, since a later command makes its offer only after `count` is reached.
    const std::uint64_t state = state_.load();
    if (completed.get() >= count)
      return;
    if (state % doneStep == offeredStep && tryPiece(state))
      lastBusy = Clock::now();
    else
      std::this_thread::yield();
    if (const int core = sched_getcpu(); core >= 0 && core != getCore())
      core_.store(core, std::memory_order_relaxed);
  } while (Clock::now() - lastBusy < Timeline::pollingTime);
}

/// False if the first command did not suit.
bool WaiterSlot::tryCommands(Timeline &completed, std::uint64_t count) noexcept {
  const BorrowedThread borrowed;
  if (!consumerLock.tryLockAsWaiter())
    return true;
  // A stream that has commands left cannot end without the lock.
  const bool suited = completed.get() >= count || stream_.runOnWaiter(count);
  consumerLock.unlockAsWaiter();
  return suited;
}

bool WaiterSlot::tryPiece(std::uint64_t offered) noexcept {
  const BorrowedThread borrowed;
  const std::uint64_t base = offered - offeredStep;
  if (!state_.compare_exchange_strong(offered, base + takenStep))
    return false;
  takenAt_ = Clock::now();
  piece_.function(piece_.context, piece_.begin, piece_.end);
  state_.store(base + doneStep, std::memory_order_release);
  return true;
}

/// A thread that launches and waits in a loop is often not back yet when its job begins. So once a
/// waiter has been seen it is expected, until that has lost too much time.
bool WaiterSlot::shouldOffer(bool isSelfContained) noexcept {
  if (!isSelfContained || timeLost_ > mostTimeLost) {
    jobsWithoutOffer_ = jobsAfterWorkerWasNeeded;
    timeLost_ = {};
  }
  expectsWaiter_ = jobsWithoutOffer_ == 0 && (expectsWaiter_ || getCore() >= 0);
  return expectsWaiter_;
}

void WaiterSlot::offer(const Piece &piece) noexcept {
  piece_ = piece;
  hasOffered_ = true;
  offeredAt_ = Clock::now();
  offered_ = state_.load(std::memory_order_relaxed) + offeredStep;
  state_.store(offered_, std::memory_order_release);
}

bool WaiterSlot::withdraw() noexcept {
  if (std::uint64_t seen = state_.load();
      seen != offered_ || !state_.compare_exchange_strong(seen, seen - offeredStep + doneStep))
    return false;
  takenAt_ = Clock::now();
  return true;
}

bool WaiterSlot::isPieceDone() const noexcept { return state_.load() % doneStep == 0; }

void WaiterSlot::endJob() noexcept {
  if (jobsWithoutOffer_ > 0)
    --jobsWithoutOffer_;
  expectsWaiter_ = expectsWaiter_ || getCore() >= 0;
  if (std::exchange(hasOffered_, false))
    timeLost_ = std::max(timeLost_ + (takenAt_ - offeredAt_) - usualDelay, Clock::duration{});
}

int WaiterSlot::getCore() const noexcept { return core_.load(std::memory_order_relaxed); }

} // namespace streamexecutor::host
