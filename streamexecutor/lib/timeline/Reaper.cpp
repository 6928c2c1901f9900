#include "support/Process.h"
#include "timeline/TimelineDevice.h"

namespace streamexecutor::detail {

bool waitFor(const Stamp &stamp, WaitFor what) noexcept {
  if (what == WaitFor::DeviceWorkOnly && stamp.timeline->hasPendingTask())
    return stamp.timeline->poll(stamp.ticket);
  return !stamp.timeline->wait(stamp.ticket);
}

void Reaper::add(const StampList *stamps, std::function<void()> release) noexcept {
  if (!isForked() && !isExiting() && (!stamps || stamps->all(isComplete)) && device_.isIdle())
    return release();
  if (!isForked() && runWithReserve([&] { enqueue(stamps, release); }))
    return;
  // Leaking is all that is safe.
  alignas(std::function<void()>) std::array<std::byte, sizeof release> leaked;
  new (leaked.data()) std::function<void()>(std::move(release));
}

void Reaper::enqueue(const StampList *stamps, std::function<void()> &release) {
  std::list<Item> item(1);
  const auto keep = [&](const Stamp &stamp) {
    if (!isComplete(stamp))
      item.front().stamps.push_back(stamp);
  };
  if (stamps)
    stamps->forEach(keep);
  else
    device_.forEachTimeline([&](Timeline &each) { keep({&each, each.getEnd()}); });
  const Lock lock(mutex_);
  if (!running_ && !isExiting()) {
    startThread("se-reaper", [this] { work(); });
    running_ = true;
  }
  item.front().release.swap(release);
  items_.splice(items_.end(), item);
  added_.notify_one();
}

bool Reaper::collect() noexcept {
  const std::lock_guard collecting(collecting_);
  std::list<Item> waiting;
  {
    const Lock lock(mutex_);
    waiting.swap(items_);
  }
  const Timeline *busy = nullptr; // One query a pass is enough for a run of items on one stream.
  const auto isDone = [&](const Stamp &stamp) {
    if (stamp.timeline != busy && !stamp.timeline->poll(stamp.ticket))
      busy = stamp.timeline;
    return isComplete(stamp);
  };
  for (auto item = waiting.begin();
       item != waiting.end() && !isExiting() && !device_.holds.isAnyHeld();) {
    std::erase_if(item->stamps, isDone);
    if (item->stamps.empty()) {
      item->release();
      item = waiting.erase(item);
    } else {
      ++item;
    }
  }
  const Lock lock(mutex_);
  items_.splice(items_.begin(), waiting);
  return !items_.empty();
}

void Reaper::drain(WaitFor what) {
  // A release can drop more: a graph lets go of its kernels, and they of their modules.
  for (int pass = 0; pass < 3; ++pass) {
    std::vector<Stamp> stamps;
    {
      const std::lock_guard collecting(collecting_);
      const Lock lock(mutex_);
      for (const Item &item : items_)
        stamps.insert(stamps.end(), item.stamps.begin(), item.stamps.end());
    }
    for (const Stamp &stamp : stamps)
      waitFor(stamp, what);
    if (!collect())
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
