/// \file
/// Gives one stream's batches to the driver, in order: through chains where it can, and otherwise
/// launch by launch.
///
/// When most of a chain's kernels have been patched, the driver takes twice as long to replay it as
/// it took to patch. So such a chain may be *posted*: the deadline timer replays it, while the
/// launching thread gathers the next batch and patches a second chain.
#pragma once

#include "cuda/batching/ChainCache.h"
#include "cuda/batching/QueueDepth.h"
#include "cuda/batching/SpinLock.h"

namespace streamexecutor::cuda {

/// The Batcher's lock is held in every method, but for those marked as for any thread.
class BatchSender {
public:
  BatchSender(DeviceBatching &device, CUstream stream)
      : device_(device), stream_(stream), chains_(device, stream), depth_(stream) {}

  /// Batches may be sent from a successful `open` until `close`.
  bool open();
  void close() noexcept;
  /// Counts calls that queue work on the stream and are not part of a batch.
  void countOtherCalls(std::uint64_t calls) { depth_.add(calls, calls); }
  /// Each batch, and each launch that is sent alone, needs Room::ForChains when it starts.
  QueueDepth::Room findRoom() { return depth_.findRoom(); }

  /// Unless `mayPost`, the driver has these and all earlier launches when it returns. The first
  /// launch that the driver refuses fails the stream, and those after it are dropped.
  void send(const LaunchRange &launches, const BatchKeys &keys, bool mayPost) noexcept;
  /// Even one launch is quicker through a chain. False, with nothing sent, if it has none. The
  /// driver has all earlier batches.
  bool sendAlone(const LaunchRange &launch) noexcept;
  /// Makes sure that the driver has all earlier batches.
  void finish() noexcept {
    if (std::exchange(hasPosted_, false))
      replayPosted();
  }
  /// Destroys the chains that must not outlive these modules.
  void discardChains(ModuleMask modules) noexcept;

  /// \name For any thread
  /// @{
  /// Whether a chain is posted or being replayed, so that `finish` might wait.
  bool isSending() const { return isPosted() || replayLock_.isLocked(); }
  /// True once for each posted chain. The caller then calls replayPosted.
  bool claimPosted() { return isUnclaimed_.load() && isUnclaimed_.exchange(false); }
  /// Replays the posted chain, if any, and waits for another thread that is doing so.
  void replayPosted() noexcept;

  bool hasFailed() const { return hasFailed_.load(std::memory_order_acquire); }
  Error getFailure() const;
  void clearFailure();
  /// @}

private:
  bool isPosted() const { return posted_.load() != nullptr; }
  bool sendThrough(Chain *chain, const LaunchRange &launches);
  void sendWithoutBuilding(const LaunchRange &launches);
  void sendDirectly(const LaunchRange &launches);
  bool post(const LaunchRange &launches);
  void waitUntilPostedIsTaken();
  bool load(Chain &chain, const LaunchRange &launches) noexcept;
  void replay(const Chain &chain) noexcept;
  void launchEach(const LaunchRange &launches) noexcept;
  void setFailure(CUresult result, const Kernel &kernel) noexcept;

  DeviceBatching &device_;
  const CUstream stream_;
  ChainCache chains_;
  QueueDepth depth_;
  bool hasPosted_ = false; ///< Whether a chain may be posted, or being replayed by the timer.
  bool postsSecond_ = false;

  SpinLock replayLock_; ///< Held from taking the posted chain until the driver has it.
  std::atomic<const Chain *> posted_ = nullptr;
  std::atomic<bool> isUnclaimed_ = false;

  mutable SpinLock failureLock_;
  Error failure_;
  std::atomic<bool> hasFailed_ = false;
};

} // namespace streamexecutor::cuda
