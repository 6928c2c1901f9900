#include "cuda/batching/DeadlineTimer.h"

#include "cuda/batching/Batcher.h"

#include <pthread.h>
#include <sys/prctl.h>

#include <algorithm>

namespace streamexecutor::cuda {

bool DeadlineTimer::start() noexcept {
  const std::lock_guard lock(mutex_);
  if (threads_ == 0)
    addThread();
  return threads_ != 0;
}

/// The mutex is held.
void DeadlineTimer::addThread() noexcept {
  try {
    std::thread([this] { run(); }).detach();
    ++threads_;
  } catch (const std::exception &) {
    // The threads that there are carry on, and `start` reports it if there is none.
  }
}

void DeadlineTimer::watch(std::shared_ptr<Batcher> batcher) {
  {
    const std::lock_guard lock(mutex_);
    watched_.push_back(std::move(batcher));
  }
  hasStreams_.notify_one();
}

void DeadlineTimer::run() noexcept {
  pthread_setname_np(pthread_self(), "se-cuda-batch");
  // By default Linux may add 50 us to each sleep.
  prctl(PR_SET_TIMERSLACK, 1);
  for (;;) {
    waitForDueWork()->sendDueWork();
    const std::lock_guard lock(mutex_);
    --sendingThreads_;
  }
}

std::shared_ptr<Batcher> DeadlineTimer::waitForDueWork() {
  constexpr unsigned mostThreads = 4;
  const std::lock_guard onWatch(onWatch_);
  std::unique_lock lock(mutex_);
  // Starting a thread takes longer than a deadline, so the one to take over is made in advance.
  if (sendingThreads_ + 1 == threads_ && threads_ < mostThreads)
    addThread();
  for (;;) {
    if (watched_.empty())
      isAwake_ = false;
    hasStreams_.wait(lock, [&] { return !watched_.empty(); });
    if (!isAwake())
      isAwake_ = true;
    const Clock::time_point now = Clock::now();
    // A batch that starts during this sleep is not due before it ends.
    Clock::time_point wakeAt = now + Batcher::holdTime;
    for (const std::shared_ptr<Batcher> &batcher : watched_) {
      if (batcher->claimDueWork(now)) {
        ++sendingThreads_;
        return batcher;
      }
      wakeAt = std::min(wakeAt, batcher->getDeadline());
    }
    std::erase_if(watched_, [&](const std::shared_ptr<Batcher> &batcher) {
      return batcher->stopWatchingIfUnusedSince(now - watchTime);
    });
    lock.unlock();
    std::this_thread::sleep_for(wakeAt - now);
    lock.lock();
  }
}

} // namespace streamexecutor::cuda
