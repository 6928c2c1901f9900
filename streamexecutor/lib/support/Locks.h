/// \file
/// Locks that Clang's thread-safety analysis understands. Mark each field with the lock that guards
/// it, and each function with the lock that its caller must hold.
#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>

#ifdef __clang__
#define SE_LOCKING(...) __attribute__((__VA_ARGS__))
#else
#define SE_LOCKING(...)
#endif
#define SE_GUARDED_BY(lock) SE_LOCKING(guarded_by(lock))
#define SE_REQUIRES(lock) SE_LOCKING(requires_capability(lock))

namespace streamexecutor::detail {

using Clock = std::chrono::steady_clock;
inline constexpr Clock::time_point noDeadline = Clock::time_point::max();

inline Clock::time_point getDeadline(std::chrono::nanoseconds timeout) noexcept {
  const Clock::time_point now = Clock::now();
  return timeout < noDeadline - now ? now + timeout : noDeadline;
}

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
class SE_LOCKING(capability("mutex")) SpinLock {
public:
  void lock() noexcept SE_LOCKING(acquire_capability(), no_thread_safety_analysis) {
    if (held_.exchange(true, std::memory_order_acquire)) [[unlikely]]
      lockContended();
  }
  bool try_lock() noexcept SE_LOCKING(try_acquire_capability(true)) {
    return !held_.load(std::memory_order_relaxed) &&
           !held_.exchange(true, std::memory_order_acquire);
  }
  void unlock() noexcept SE_LOCKING(release_capability(), no_thread_safety_analysis) {
    held_.store(false, std::memory_order_release);
  }
  /// Tells the analysis of a lock that was taken where it cannot see.
  void assumeHeld() const noexcept SE_LOCKING(assert_capability()) {}

private:
  [[gnu::noinline]] void lockContended() noexcept SE_LOCKING(no_thread_safety_analysis) {
    for (Backoff backoff; !try_lock();)
      backoff.pause();
  }

  std::atomic<bool> held_{false};
};

struct SE_LOCKING(capability("mutex")) Mutex : std::mutex {
  void assumeHeld() const noexcept SE_LOCKING(assert_capability()) {}
};
/// Waits on a Mutex, given as its Lock.
using Condition = std::condition_variable;

/// Holds a lock for a scope, and may let go of it for part of that.
template <typename M>
class SE_LOCKING(scoped_lockable) Lock
    : public std::unique_lock<std::conditional_t<std::is_same_v<M, Mutex>, std::mutex, M>> {
  using Base = typename Lock::unique_lock;

public:
  explicit Lock(M &mutex) SE_LOCKING(acquire_capability(mutex)) : Base(mutex) {}
  ~Lock() SE_LOCKING(release_capability()) {} // NOLINT(*-default): it carries the annotation.
  void lock() SE_LOCKING(acquire_capability()) { Base::lock(); }
  void unlock() SE_LOCKING(release_capability()) { Base::unlock(); }
};

} // namespace streamexecutor::detail
