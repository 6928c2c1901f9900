#pragma once

#include "host/runtime/Limits.h"
#include "host/runtime/Sanitizers.h"

#include <streamexecutor/Error.h>

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <limits>
#include <memory>
#include <mutex>

namespace streamexecutor::host {

/// A count that one thread raises and others wait on. Raising it takes no lock and makes no system
/// call unless it ends someone's sleep.
class alignas(cacheLineBytes) Timeline {
public:
  static constexpr std::uint64_t never = std::numeric_limits<std::uint64_t>::max();

  std::uint64_t get() noexcept {
    const std::uint64_t value = value_.load();
    noteAcquire(this);
    return value;
  }

  void advanceTo(std::uint64_t value) noexcept {
    noteRelease(this);
    value_.store(value);
    if (value >= wakeAt_.load()) [[unlikely]]
      wake();
  }

  /// Polls for some microseconds, then sleeps. Gives the count, which is at least `target`.
  std::uint64_t waitFor(std::uint64_t target) noexcept;

private:
  void wake() noexcept;

  std::atomic<std::uint64_t> value_{0};
  std::atomic<std::uint64_t> wakeAt_{never};
  std::mutex mutex_;
  std::condition_variable advanced_;
};

/// A stream's work from one reset to the next, which has at most one error.
struct Epoch {
  std::shared_ptr<Timeline> completed;
  /// The count at which `error`, which is written first, applies.
  std::atomic<std::uint64_t> failedAt{Timeline::never};
  Error error;
};

/// The moment when a stream has done a number of commands. It may outlive the stream.
struct Point {
  std::shared_ptr<Epoch> epoch;
  std::uint64_t count = 0;

  bool isReached() const noexcept { return epoch->completed->get() >= count; }

  /// Gives the error that the stream had at this point.
  Error wait() const noexcept {
    epoch->completed->waitFor(count);
    return epoch->failedAt.load() <= count ? epoch->error : Error::success();
  }
};

} // namespace streamexecutor::host
