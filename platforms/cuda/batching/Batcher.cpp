#include "cuda/batching/Batcher.h"

#include "cuda/batching/BatcherRegistry.h"
#include "cuda/batching/DeadlineTimer.h"

namespace streamexecutor::cuda {
namespace {

using namespace std::chrono_literals;

/// A stream counts as busy for this long after the driver has taken a launch, and for the least
/// time that a kernel can take for each launch of a batch.
constexpr Clock::duration launchLatency = 8us;
constexpr Clock::duration leastKernelTime = 600ns;

/// A thread that launches slowly hands over its own batches, a little ahead of the timer. It looks
/// at the clock only now and then, which also leaves fewer lengths to build chains for.
constexpr std::size_t launchesPerClockRead = 8;
constexpr Clock::duration headStart = 3us;

/// Waking the timer costs as much as a launch, so a few stray launches do not.
constexpr unsigned launchesBeforeWaking = 16;

/// Whether this thread has had a launch held in Auto mode since it last had a context current.
constinit thread_local bool threadMayHaveHeld = false;

/// A thread with a current context uses CUDA itself, and may wait for the whole device there. That
/// wait must also cover what the thread launched earlier, on any stream.
bool threadUsesCuda() {
  CUcontext current = nullptr;
  cu.CtxGetCurrent.raw(&current);
  if (current && std::exchange(threadMayHaveHeld, false))
    BatcherRegistry::get().forEach([](Batcher &batcher) {
      if (batcher.getMode() == BatchingMode::Auto)
        batcher.flush();
    });
  return current != nullptr;
}

} // namespace

void Batcher::setMode(BatchingMode mode) {
  if (mode == BatchingMode::Off || !device_.canBuildChains() || !DeadlineTimer::get().start())
    return;
  const std::lock_guard lock(lock_);
  history_ = std::make_unique<LaunchHistory>();
  if (sender_.open())
    mode_ = mode;
}

bool Batcher::take(const SeLaunch &launch) {
  const bool isAuto = getMode() == BatchingMode::Auto;
  if (!mayBatch() || (isAuto && threadUsesCuda()))
    return !makeWay();
  mayHaveWork_ = true;

  std::unique_lock lock(lock_);
  sender_.countOtherCalls(std::exchange(otherCalls_, 0));
  hasHadDependentLaunch_ = hasHadDependentLaunch_ || (launch.flags & SE_LAUNCH_DEPENDENT) != 0;
  const bool mayUseChain =
      DeviceBatching::isKnownToFitChains(launch) && (!held_.empty() || waitForRoom(lock));
  if (mayUseChain && hold(launch)) {
    threadMayHaveHeld = threadMayHaveHeld || isAuto;
    return true;
  }
  handOver(/*mayPost=*/false);
  return mustSkipWork() || (mayUseChain && sendAlone(launch));
}

/// Whether a batch may start. Waiting here means that no handover does, since those also happen in
/// calls that must not wait, such as a query.
bool Batcher::waitForRoom(std::unique_lock<SpinLock> &lock) {
  while (mayBatch()) {
    if (const QueueDepth::Room room = sender_.findRoom(); room != QueueDepth::Room::None)
      return room == QueueDepth::Room::ForChains;
    lock.unlock();
    std::this_thread::sleep_for(50us);
    lock.lock();
    // This pause does not end the burst.
    busyUntil_ = Clock::now();
    lastUse_.store(busyUntil_, std::memory_order_relaxed);
  }
  return false;
}

bool Batcher::sendAlone(const SeLaunch &launch) {
  // A dependent launch can overlap a direct launch ahead of it, but not a chain.
  if (hasHadDependentLaunch_ || !mayBatch() || !held_.add(launch))
    return false;
  const bool isSent = sender_.sendAlone(held_);
  held_.clear();
  if (isSent)
    countUnheld(launch);
  return isSent;
}

bool Batcher::hold(const SeLaunch &launch) {
  if (position_ < directLaunches_)
    return false;
  // Whoever ends batching sets its flag and then takes the lock to flush, so look again under it.
  if (!mayBatch() || BatcherRegistry::get().isExiting() || sender_.hasFailed())
    return false;
  if ((held_.empty() && !startBatch()) || !held_.add(launch))
    return false;
  history_->add(launch);
  if (++position_ >= batchEnd_)
    handOver(/*mayPost=*/!history_->hasLoop());
  else if (held_.size() % launchesPerClockRead == 0 && Clock::now() + headStart > getDeadline())
    handOver(/*mayPost=*/false);
  return true;
}

/// False if the launch must go directly.
bool Batcher::startBatch() {
  const Clock::time_point now = Clock::now();
  if (now > busyUntil_ + launchLatency) {
    endBurst();
    return false;
  }
  if (!ensureWatched(now))
    return false;
  batchEnd_ = history_->findBatchEnd(position_);
  lastUse_.store(now, std::memory_order_relaxed);
  // While earlier work is still running, a launch loses nothing by being held.
  deadline_.store(std::max(now + holdTime, busyUntil_), std::memory_order_relaxed);
  return true;
}

bool Batcher::ensureWatched(Clock::time_point now) {
  DeadlineTimer &timer = DeadlineTimer::get();
  if (isWatched_)
    return timer.isAwake();
  if (std::exchange(lastUnwatchedLaunch_, now) < now - DeadlineTimer::watchTime)
    unwatchedLaunches_ = 0;
  if (++unwatchedLaunches_ <= launchesBeforeWaking)
    return false;
  lastUse_.store(now, std::memory_order_relaxed);
  timer.watch(shared_from_this());
  isWatched_ = true;
  return timer.isAwake();
}

void Batcher::noteLaunched(const SeLaunch &launch) {
  if (!mayHaveWork_)
    return;
  DeviceBatching::noteAccepted(launch);
  const std::lock_guard lock(lock_);
  countUnheld(launch);
}

void Batcher::countUnheld(const SeLaunch &launch) {
  sender_.countOtherCalls(1);
  history_->add(launch);
  isInBurst_.store(true, std::memory_order_relaxed);
  if (++position_ >= directLaunches_)
    busyUntil_ = Clock::now();
}

void Batcher::handOver(bool mayPost) noexcept {
  if (getDeadline() != never)
    deadline_.store(never, std::memory_order_relaxed);
  if (held_.empty())
    return sender_.finish();
  sender_.send(held_, history_->getKeys(held_.size()), mayPost);
  busyUntil_ = Clock::now() + static_cast<int>(held_.size()) * leastKernelTime;
  held_.clear();
}

/// After a fault the driver refuses all work itself, which tells the caller sooner.
bool Batcher::mustSkipWork() const {
  return sender_.hasFailed() && getFailure().getCode() != ErrorCode::DeviceFault;
}

bool Batcher::flushForOtherWork() {
  flush();
  mayHaveWork_ = mustSkipWork();
  return !mayHaveWork_;
}

void Batcher::flush() noexcept {
  const std::lock_guard lock(lock_);
  handOver(/*mayPost=*/false);
  endBurst();
}

void Batcher::endBurst() noexcept {
  // A launch that is held alone gains nothing. After a burst of two, expect another.
  if (position_ != 0)
    directLaunches_ = position_ == 2 ? 2 : 1;
  position_ = 0;
  isInBurst_.store(false, std::memory_order_relaxed);
}

void Batcher::stop() noexcept {
  mode_ = BatchingMode::Off;
  flush();
  const std::lock_guard lock(lock_);
  isStopped_ = true;
  sender_.close();
}

void Batcher::discardChains(ModuleMask modules) noexcept {
  const std::lock_guard lock(lock_);
  sender_.discardChains(modules);
}

bool Batcher::discardChainsIfUnusedSince(Clock::time_point time) noexcept {
  if (lastUse_.load(std::memory_order_relaxed) >= time)
    return false;
  const std::unique_lock lock(lock_, std::try_to_lock);
  if (!lock || sender_.isSending())
    return false;
  sender_.discardChains(allModules);
  return true;
}

bool Batcher::mayBeBusy(CUstream callersStream) noexcept {
  const std::unique_lock lock(lock_, std::try_to_lock);
  if (!lock && stream_ != callersStream)
    return true;
  // A stopped stream may be destroyed, or be capturing a graph, which a query would spoil.
  return !isStopped_ && (sender_.isSending() || cu.StreamQuery.raw(stream_) != CUDA_SUCCESS);
}

bool Batcher::claimDueWork(Clock::time_point now) {
  Clock::time_point deadline = getDeadline();
  if (deadline > now || !deadline_.compare_exchange_strong(deadline, never))
    return sender_.claimPosted();
  isOverdue_ = true;
  return true;
}

void Batcher::sendDueWork() noexcept {
  sender_.replayPosted();
  if (!isOverdue_.exchange(false))
    return;
  const std::lock_guard lock(lock_);
  // If the batch that was due has gone meanwhile, a later one has set a deadline of its own.
  if (getDeadline() == never && !held_.empty())
    handOver(/*mayPost=*/false);
}

bool Batcher::stopWatchingIfUnusedSince(Clock::time_point time) {
  if (lastUse_.load(std::memory_order_relaxed) >= time)
    return false;
  const std::unique_lock lock(lock_, std::try_to_lock);
  if (!lock || !held_.empty() || sender_.isSending())
    return false;
  isWatched_ = false;
  return true;
}

} // namespace streamexecutor::cuda
