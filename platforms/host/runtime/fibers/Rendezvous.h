#pragma once

#include "host/runtime/Limits.h"

#include <streamexecutor/detail/HostScheduler.h>

#include <array>
#include <cstdint>
#include <string>

namespace streamexecutor::host {

/// Which threads of one block wait, for what, and which can run. It knows nothing of fibers.
class Rendezvous {
public:
  /// Starts a block in which `first` is running, earlier threads have returned and later ones are
  /// ready.
  void begin(std::uint32_t first, std::uint32_t threadCount) noexcept;

  /// The running thread waits. It becomes ready, with a result, when its partners have come.
  void arrive(std::uint32_t thread, const SeHostWait &wait) noexcept {
    if (wait.kind != SE_HOST_WAIT_BLOCK)
      return arriveInWarp(thread, wait);
    lines_[thread] = wait.line;
    votes_ += wait.value != 0;
    if (wait.line != line_ && wait.line != 0) [[unlikely]] {
      linesDiffer_ |= line_ != 0;
      line_ = wait.line;
    }
  }

  /// The usual arrival: at the barrier where others wait already, while more are ready to run.
  /// False, with nothing done, for any other.
  bool tryJoinBarrier(std::uint32_t thread, std::uint32_t line) noexcept {
    if (line != line_ || !hasReady())
      return false;
    lines_[thread] = line;
    return true;
  }

  /// The running thread has returned, so nothing waits for it any more.
  void leave(std::uint32_t thread) noexcept {
    --live_;
    Warp &warp = warps_[thread / warpSize];
    warp.live &= ~getBit(thread);
    if (warp.atWarpWait != 0) [[unlikely]]
      releaseCompleteWaits(thread / warpSize);
  }

  /// While no thread is running: makes all that are left ready, with no result.
  void releaseAll() noexcept;

  bool isFinished() const noexcept { return live_ == 0; }
  bool hasReady() const noexcept { return head_ != tail_; }
  /// While no thread is running. False if all that are left wait for what can never happen.
  bool findReady() noexcept { return hasReady() || releaseWaiting(); }
  std::uint32_t takeReady() noexcept { return ready_[head_++ % maxThreadsPerBlock]; }
  /// The thread that takeReady gives next, or if there is none, any number below the limit.
  std::uint32_t guessNext() const noexcept { return ready_[head_ % maxThreadsPerBlock]; }
  /// A barrier's result stands until all of its threads have run, so they can share one.
  std::uint64_t getResult(std::uint32_t thread, std::uint32_t kind) const noexcept {
    return kind == SE_HOST_WAIT_BLOCK ? barrierResult_ : waits_[thread].value;
  }

  /// After findReady has failed: a waiting thread, and one that keeps it waiting. They are the
  /// same if its mask leaves out its own lane.
  std::array<std::uint32_t, 2> findConflict() const noexcept;
  SeHostWait getWait(std::uint32_t thread) const noexcept;

private:
  /// A bit for each lane. A live one that is not ready, running or at a warp wait is at a barrier.
  struct Warp {
    std::uint32_t live;
    std::uint32_t atWarpWait;
  };

  static std::uint32_t getBit(std::uint32_t thread) noexcept { return 1U << thread % warpSize; }

  void makeReady(std::uint32_t warp, std::uint32_t lanes) noexcept;
  bool releaseWaiting() noexcept;
  void releaseCompleteWaits(std::uint32_t warp) noexcept;
  void arriveInWarp(std::uint32_t thread, const SeHostWait &wait) noexcept;
  void releaseWarpIfComplete(std::uint32_t thread) noexcept;
  bool releaseActiveLanes() noexcept;
  std::uint32_t findPartners(std::uint32_t thread) const noexcept;
  std::uint32_t findLanesWith(std::uint32_t warp, std::uint32_t lanes,
                              std::uint64_t value) const noexcept;

  std::uint32_t warpCount_ = 0;
  std::uint32_t live_ = 0;
  std::uint32_t votes_ = 0;
  std::uint32_t line_ = 0;
  bool linesDiffer_ = false;
  std::uint64_t barrierResult_ = 0;
  std::uint32_t head_ = 0;
  std::uint32_t tail_ = 0;
  std::array<std::uint16_t, maxThreadsPerBlock> ready_{};
  std::array<Warp, maxThreadsPerBlock / warpSize> warps_{};
  std::array<std::uint32_t, maxThreadsPerBlock> lines_{}; ///< Of threads at a barrier.
  std::array<SeHostWait, maxThreadsPerBlock> waits_{};    ///< Of threads at a warp operation.
};

} // namespace streamexecutor::host
