#include "timeline/TimelineDevice.h"

#include <optional>

namespace streamexecutor::detail {

bool waitFor(const Stamp &stamp, WaitFor what) noexcept {
  if (what == WaitFor::DeviceWorkOnly && stamp.timeline->hasPendingTask())
    return stamp.timeline->poll(stamp.ticket);
  return !stamp.timeline->wait(stamp.ticket);
}

bool Reaper::take(Item &item) noexcept {
  Release &release = item.release;
  // Skipped work may be the last owner of the user's code, which must not hold up its stream.
  const bool holdsUpStream = release.userCode && isStreamWorker && !currentTask.timeline;
  // At exit an item stays in the list for good, where a leak checker still finds it.
  const bool isKept = isExiting();
  if (item.stamps.empty() && !holdsUpStream && !isKept &&
      (!release.mayWaitForDevice || device_.isIdle())) {
    release.call();
    return true;
  }
  return runWithReserve([&] {
    std::list<Item> added(1);
    if (release.userCode && !isKept) {
      // Its user may have waited for the work, and close the library before the release has run.
      const auto kept = std::make_shared<std::pair<std::shared_ptr<void>, std::function<void()>>>(
          keepLoaded(release.userCode), release.call);
      release.call = [kept] { kept->second(); };
    }
    const Lock lock(mutex_);
    if (!hasThread_ && !isKept)
      startThread("se-reaper", [this] { work(); });
    hasThread_ = true;
    added.front() = std::exchange(item, {});
    items_.splice(items_.end(), added);
    added_.notify_one();
  });
}

/// Leaking is all that is safe after a fork, or with no memory to note the drop in.
void Reaper::leak(Item &item) noexcept {
  alignas(Release) std::array<std::byte, sizeof(Release)> storage;
  new (storage.data()) Release(std::move(item.release));
}

bool Reaper::tryRelease(Release &release) noexcept {
  if (release.mayWaitForDevice && device_.holds.putsOffDisposal())
    return false;
  if (release.userCode)
    return runWithReserve([&] { finalizer_.add(release.call); });
  release.call();
  return true;
}

bool Reaper::collectLocked(bool mayWaitForDevice) noexcept {
  std::list<Item> waiting;
  Lock lock(mutex_);
  waiting.swap(items_);
  lock.unlock();
  const Timeline *busy = nullptr; // One query a pass is enough for a run of items on one stream.
  const auto isDone = [&](const Stamp &stamp) {
    if (stamp.timeline != busy && !stamp.timeline->poll(stamp.ticket))
      busy = stamp.timeline;
    return isComplete(stamp);
  };
  for (auto item = waiting.begin(); item != waiting.end() && !isExiting();) {
    std::erase_if(item->stamps, isDone);
    const bool isDue =
        item->stamps.empty() && (mayWaitForDevice || !item->release.mayWaitForDevice);
    item = isDue && tryRelease(item->release) ? waiting.erase(item) : std::next(item);
  }
  lock.lock();
  items_.splice(items_.begin(), waiting);
  return !items_.empty();
}

bool Reaper::collect() noexcept {
  const Lock collecting(collecting_);
  return collectLocked(/*mayWaitForDevice=*/true);
}

void Reaper::tryCollect(bool mayWaitForDevice) noexcept {
  if (const std::unique_lock collecting(collecting_, std::try_to_lock); collecting) {
    collecting_.assumeHeld();
    collectLocked(mayWaitForDevice);
  }
}

void Reaper::pollNewest() noexcept {
  Lock lock(mutex_);
  if (items_.empty() || items_.back().stamps.empty())
    return;
  const Stamp stamp = items_.back().stamps.front();
  lock.unlock();
  stamp.timeline->poll(stamp.ticket);
}

void Reaper::drain(WaitFor what) {
  std::optional<Clock::time_point> deadline;
  // A release can drop more: a variable lets go of its module.
  for (int pass = 0; pass < 3; ++pass) {
    std::vector<Stamp> stamps;
    {
      const Lock collecting(collecting_);
      const Lock lock(mutex_);
      for (const Item &item : items_)
        stamps.insert(stamps.end(), item.stamps.begin(), item.stamps.end());
    }
    for (const Stamp &stamp : stamps)
      waitFor(stamp, what);
    collect();
    deadline = deadline.value_or(Clock::now() + Finalizer::longestWait);
    finalizer_.waitUntilIdle(*deadline);
    if (const Lock lock(mutex_); items_.empty())
      return;
  }
}

void Reaper::work() noexcept {
  using std::chrono::microseconds;
  constexpr microseconds shortestPause{200};
  constexpr microseconds longestPause{20'000};
  while (!isExiting()) {
    {
      Lock lock(mutex_);
      while (items_.empty())
        added_.wait(lock);
    }
    for (microseconds pause = shortestPause; collect() && !isExiting();
         pause = std::min(2 * pause, longestPause))
      std::this_thread::sleep_for(pause);
  }
}

} // namespace streamexecutor::detail
