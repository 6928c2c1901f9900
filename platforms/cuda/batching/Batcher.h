/// \file
/// Gathers a stream's launches, so that the driver can take many in one call.
///
/// A launch on an idle stream goes to the driver at once, and starts a *burst*. The launches that
/// follow it closely are *held*, and are handed over together when
///
/// - their batch is full, by LaunchHistory's measure;
/// - other work is queued on the stream, or somebody waits for it or asks about it;
/// - the oldest reaches its deadline, which DeadlineTimer watches; or
/// - the program shows that it uses CUDA itself, and so might wait without telling us.
///
/// Recording an event is other work, so nothing that waits for an event depends on a held launch.
///
/// Locks, in order: a Batcher's, then its sender's, the timer's, the registry's or the budget's. A
/// thread that has one Batcher's lock only ever tries another's.
#pragma once

#include "cuda/batching/BatchSender.h"
#include "cuda/batching/DeviceBatching.h"

namespace streamexecutor::cuda {

enum class BatchingMode : std::uint8_t { Off, Auto, On };

class Batcher : public std::enable_shared_from_this<Batcher> {
public:
  /// How long the timer leaves a launch held. Waking and handing over take about as long again.
  static constexpr std::chrono::microseconds holdTime{20};

  /// It starts Off.
  Batcher(DeviceBatching &device, CUstream stream)
      : device_(device), stream_(stream), sender_(device, stream) {}

  /// Before any work is queued.
  void setMode(BatchingMode mode);

  /// \name For calls that queue work, which the core makes one at a time
  /// @{

  /// False if a launch needs nothing from this class: batching is off, and nothing is held.
  bool isInUse() const { return mayHaveWork_ || mayBatch(); }
  /// True if the launch is held or sent, or is skipped because the stream has failed. Otherwise the
  /// driver has all earlier work, and the caller launches it and then calls noteLaunched.
  bool take(const SeLaunch &launch);
  void noteLaunched(const SeLaunch &launch);
  /// Whether launches have been queued since the last other work, so that more might be held.
  bool isInBurst() const { return mayHaveWork_ && isInBurst_.load(std::memory_order_relaxed); }
  /// Hands over what is held. False if the stream has failed, and so must skip the caller's work.
  bool makeWay() {
    ++otherCalls_;
    return !mayHaveWork_ || flushForOtherWork();
  }
  /// @}

  /// \name For any thread, at any time
  /// @{

  /// Hands over what is held and ends the burst. The driver has it all when this returns.
  void flush() noexcept;
  /// Flushes, and holds nothing from now on, because other code has the stream or it is going away.
  void stop() noexcept;
  /// Why the driver refused a held launch. The stream skips its work until this is cleared.
  Error getFailure() const { return sender_.getFailure(); }
  void clearFailure() { sender_.clearFailure(); }

  BatchingMode getMode() const { return mode_.load(std::memory_order_relaxed); }
  bool belongsTo(const DeviceBatching &device) const { return &device == &device_; }
  void discardChains(ModuleMask modules) noexcept;
  /// Gives up the chains if no launch has been held since `time`, and says so. It does not wait.
  bool discardChainsIfUnusedSince(Clock::time_point time) noexcept;
  /// Whether the stream may have work in the driver. It does not wait. The caller has the lock of
  /// the Batcher of `callersStream`.
  bool mayBeBusy(CUstream callersStream) noexcept;
  /// @}

  /// \name For DeadlineTimer
  /// @{

  /// When the held launches are due, or the end of time.
  Clock::time_point getDeadline() const { return deadline_.load(std::memory_order_relaxed); }
  /// Whether something is due. If so the caller must call sendDueWork, and nobody else is told.
  bool claimDueWork(Clock::time_point now);
  void sendDueWork() noexcept;
  /// True if no launch has been held since `time`. The next one asks the timer to watch again.
  bool stopWatchingIfUnusedSince(Clock::time_point time);
  /// @}

private:
  static constexpr Clock::time_point idle = Clock::time_point::min();
  static constexpr Clock::time_point never = Clock::time_point::max();

  bool mayBatch() const {
    const BatchingMode mode = getMode();
    return mode == BatchingMode::On || (mode == BatchingMode::Auto && !device_.hasForeignCode());
  }
  bool flushForOtherWork();
  bool mustSkipWork() const;

  // The lock is held in these.
  bool waitForRoom(std::unique_lock<SpinLock> &lock);
  bool hold(const SeLaunch &launch);
  bool sendAlone(const SeLaunch &launch);
  void countUnheld(const SeLaunch &launch);
  bool startBatch();
  bool ensureWatched(Clock::time_point now);
  void endBurst() noexcept;
  void handOver(bool mayPost) noexcept;

  DeviceBatching &device_;
  const CUstream stream_;
  std::atomic<BatchingMode> mode_ = BatchingMode::Off;
  // Only calls that queue work use these two.
  bool mayHaveWork_ = false;     ///< Whether anything may be held or have failed.
  std::uint64_t otherCalls_ = 0; ///< Those that the sender has not been told of.

  SpinLock lock_; ///< Guards all that follows. The atomics are also read without it.
  BatchSender sender_;
  LaunchList held_;
  std::unique_ptr<LaunchHistory> history_; ///< Null if Off. It ends with the held launches.
  std::uint64_t position_ = 0;             ///< How many launches this burst has had.
  std::uint64_t batchEnd_ = 0;             ///< The position at which the batch is full.
  std::uint64_t directLaunches_ = 1;       ///< How many launches open a burst.
  bool hasHadDependentLaunch_ = false;
  bool isStopped_ = false;
  bool isWatched_ = false;
  unsigned unwatchedLaunches_ = 0;
  Clock::time_point lastUnwatchedLaunch_ = idle;
  /// The work that the driver has cannot end before then.
  Clock::time_point busyUntil_ = idle;
  std::atomic<bool> isInBurst_ = false;
  std::atomic<Clock::time_point> lastUse_ =
      idle; ///< When a batch last began, or the timer was woken.

  std::atomic<Clock::time_point> deadline_ = never; ///< The timer clears it, without the lock.
  std::atomic<bool> isOverdue_ = false;
};

} // namespace streamexecutor::cuda
