#include "timeline/Finalizer.h"

#include "support/Process.h"

namespace streamexecutor::detail {
namespace {

constinit thread_local bool isFinalizerThread = false;

} // namespace

void Finalizer::add(std::function<void()> &release) {
  const Lock lock(mutex_);
  if (!hasThread_)
    startThread("se-finalizer", [this] { work(); });
  hasThread_ = true;
  if (releases_.empty())
    firstStarted_ = Clock::now();
  releases_.emplace_back().swap(release);
  changed_.notify_all();
}

void Finalizer::waitUntilIdle(Clock::time_point deadline) noexcept {
  Lock lock(mutex_);
  const std::uint64_t wanted = finished_ + releases_.size();
  while (!isFinalizerThread && finished_ < wanted) {
    const Clock::time_point end =
        std::min<Clock::time_point>(deadline, firstStarted_ + longestWait);
    if (Clock::now() >= end)
      return;
    changed_.wait_until(lock, end);
  }
}

void Finalizer::work() noexcept {
  isFinalizerThread = true;
  Lock lock(mutex_);
  for (;;) {
    while (releases_.empty() || isExiting())
      changed_.wait(lock);
    std::function<void()> release = std::move(releases_.front());
    lock.unlock();
    release();
    release = nullptr;
    lock.lock();
    releases_.pop_front();
    ++finished_;
    firstStarted_ = Clock::now();
    changed_.notify_all();
  }
}

} // namespace streamexecutor::detail
