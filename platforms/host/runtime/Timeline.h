#pragma once

#include "host/runtime/Limits.h"
#include "host/runtime/Sanitizers.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <limits>
#include <mutex>

namespace streamexecutor::host {

/// A count that one thread raises and others wait on. Raising it takes no lock and makes no system
/// call unless it ends someone's sleep.
class alignas(cacheLineBytes) Timeline {
public:
  static constexpr std::uint64_t never = std::numeric_limits<std::uint64_t>::max();
  /// About what it costs to sleep and be woken, in a virtual machine.
  static constexpr std::chrono::microseconds pollingTime{100};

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
  /// The same with no polling.
  std::uint64_t sleepUntil(std::uint64_t target) noexcept;

private:
  void wake() noexcept;

  std::atomic<std::uint64_t> value_{0};
  std::atomic<std::uint64_t> wakeAt_{never};
  std::mutex mutex_;
  std::condition_variable advanced_;
};

} // namespace streamexecutor::host
