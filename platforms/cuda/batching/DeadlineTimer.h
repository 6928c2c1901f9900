/// \file
/// Hands over held launches when the program does not call again.
///
/// To wake a thread or set a timer for each batch would cost what batching saves. So while streams
/// are holding launches a thread looks at them at short intervals, and once none has for a
/// millisecond it sleeps until it is woken.
///
/// A handover can wait in the driver, as when other streams have filled a queue that they share. So
/// that this does not delay other streams, there are a few threads: one keeps watch, and leaves
/// that to another while it sends.
#pragma once

#include "cuda/batching/SpinLock.h"

#include <condition_variable>
#include <memory>
#include <mutex>
#include <vector>

namespace streamexecutor::cuda {

class Batcher;

class DeadlineTimer {
public:
  /// How long a stream is watched after its last batch began.
  static constexpr std::chrono::milliseconds watchTime{1};

  /// The process's one timer. Neither it nor its threads ever end.
  static DeadlineTimer &get() {
    static auto *const timer = new DeadlineTimer;
    return *timer;
  }

  /// Makes sure that there is a thread. If there cannot be one, no launch may be held.
  bool start() noexcept;
  /// Watches `batcher` until its stopWatchingIfUnusedSince agrees.
  void watch(std::shared_ptr<Batcher> batcher);
  /// A thread can take longer to wake than a launch may be held, so until then none may be. Once
  /// true for a watched Batcher, it stays so.
  bool isAwake() const { return isAwake_.load(std::memory_order_relaxed); }

private:
  DeadlineTimer() = default;
  void addThread() noexcept;
  [[noreturn]] void run() noexcept;
  std::shared_ptr<Batcher> waitForDueWork();

  std::mutex onWatch_; ///< Held by the thread that keeps watch, also while it sleeps.
  std::atomic<bool> isAwake_ = false;

  std::mutex mutex_; ///< Guards what follows.
  std::condition_variable hasStreams_;
  std::vector<std::shared_ptr<Batcher>> watched_;
  unsigned threads_ = 0;
  unsigned sendingThreads_ = 0;
};

} // namespace streamexecutor::cuda
