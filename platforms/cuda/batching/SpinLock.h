/// \file
/// The lock of the launch path.
#pragma once

#include <atomic>
#include <chrono>
#include <thread>

namespace streamexecutor::cuda {

using Clock = std::chrono::steady_clock;

/// A thread that sleeps on a mutex takes longer to wake than a batch takes to hand over. So this
/// lock polls, and sleeps only if its holder seems to be waiting for room in the driver's queue.
/// Unlike a mutex, it may be tried by the thread that holds it.
class SpinLock {
public:
  void lock() noexcept {
    if (isLocked_.exchange(true, std::memory_order_acquire)) [[unlikely]]
      waitAndLock();
  }
  bool try_lock() noexcept {
    return !isLocked_.load(std::memory_order_relaxed) &&
           !isLocked_.exchange(true, std::memory_order_acquire);
  }
  void unlock() noexcept { isLocked_.store(false, std::memory_order_release); }
  bool isLocked() const noexcept { return isLocked_.load(); }

private:
  [[gnu::noinline]] void waitAndLock() noexcept {
    constexpr unsigned triesBeforeSleeping = 2000;
    for (unsigned tries = 0; !try_lock(); ++tries) {
      if (tries < triesBeforeSleeping)
        std::this_thread::yield();
      else
        std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
  }

  std::atomic<bool> isLocked_ = false;
};

} // namespace streamexecutor::cuda
