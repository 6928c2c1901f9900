#pragma once

#include "host/runtime/ConsumerLock.h"
#include "host/runtime/Parallel.h"
#include "host/runtime/Timeline.h"

#include <atomic>
#include <chrono>

namespace streamexecutor::host {

class Stream;

/// Puts a thread that waits for a stream to work, since it has a core that one of ours would have
/// to share. The work is always brief and self-contained.
///
/// If the stream's thread has not begun the commands, the waiter runs them. Otherwise it takes the
/// place of one worker: the stream's thread offers it a piece of each job, and takes back one that
/// is not accepted in time.
class WaiterSlot {
public:
  struct Piece {
    RangeFunction function = nullptr;
    const void *context = nullptr;
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
  };

  /// The slot may outlive the stream.
  explicit WaiterSlot(Stream &stream) noexcept : stream_(stream) {}

  /// As `completed.waitFor(count)`, on the stream's timeline. One caller at a time helps meanwhile,
  /// and only with the commands that it waits for.
  void waitFor(Timeline &completed, std::uint64_t count) noexcept;

  /// \name For the holder of `consumerLock`
  /// @{
  bool isRunningCommands() const noexcept { return consumerLock.isHeldByWaiter(); }
  /// Whether a piece of this job should be offered.
  bool shouldOffer(bool isSelfContained) noexcept;
  void offer(const Piece &piece) noexcept;
  /// False if the waiter has the piece.
  bool withdraw() noexcept;
  bool isPieceDone() const noexcept;
  /// Follows each job, once all of its pieces are done.
  void endJob() noexcept;
  /// Where the waiter is polling, or -1 if there is none.
  int getCore() const noexcept;
  /// @}

  ConsumerLock consumerLock;

private:
  using Clock = std::chrono::steady_clock;

  void pollAndHelp(Timeline &completed, std::uint64_t count) noexcept;
  bool tryCommands(Timeline &completed, std::uint64_t count) noexcept;
  bool tryPiece(std::uint64_t offered) noexcept;

  /// Four times the number of pieces that are done, plus `offeredStep` or `takenStep`.
  alignas(cacheLineBytes) std::atomic<std::uint64_t> state_{0};
  Piece piece_;
  /// When the piece was taken or withdrawn.
  Clock::time_point takenAt_;

  alignas(cacheLineBytes) std::atomic<int> core_{-1}; ///< Whoever sets it is the waiter.
  /// Only the waiter uses these two.
  Stream &stream_;
  unsigned waitsWithoutCommands_ = 0;

  /// The rest is guarded by `consumerLock`.
  alignas(cacheLineBytes) std::uint64_t offered_ = 0;
  Clock::time_point offeredAt_;
  Clock::duration timeLost_{};
  unsigned jobsWithoutOffer_ = 0;
  bool expectsWaiter_ = false;
  bool hasOffered_ = false;
};

} // namespace streamexecutor::host
