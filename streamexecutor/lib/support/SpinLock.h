#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <thread>

namespace streamexecutor::detail {

/// Paces a polling loop: it spins, then yields, then sleeps ever longer, up to 0.2 ms.
class Backoff {
public:
  void pause() noexcept {
    ++rounds_;
    if (rounds_ > yieldRounds)
      std::this_thread::sleep_for(std::chrono::microseconds(std::min(rounds_ - yieldRounds, 200U)));
    else if (rounds_ > spinRounds)
      std::this_thread::yield();
#if defined(__x86_64__)
    else
      __builtin_ia32_pause();
#endif
  }

private:
  static constexpr unsigned spinRounds = 32;
  static constexpr unsigned yieldRounds = 96;
  unsigned rounds_ = 0;
};

/// A lock for the launch and allocation paths. Taking and releasing it costs one atomic exchange,
/// half of what a mutex does.
class SpinLock {
public:
  void lock() noexcept {
    if (held_.exchange(true, std::memory_order_acquire)) [[unlikely]]
      lockContended();
  }
  bool try_lock() noexcept {
    return !held_.load(std::memory_order_relaxed) &&
           !held_.exchange(true, std::memory_order_acquire);
  }
  void unlock() noexcept { held_.store(false, std::memory_order_release); }

private:
  [[gnu::noinline]] void lockContended() noexcept {
    for (Backoff backoff; !try_lock();)
      backoff.pause();
  }

  std::atomic<bool> held_{false};
};

} // namespace streamexecutor::detail
