#include "stream/Reaper.h"

#include "stream/StreamRegistry.h"
#include "support/Process.h"
#include "support/Reserve.h"

#include <pthread.h>

#include <thread>

namespace streamexecutor::detail {

bool waitFor(const Stamp &stamp, Patience patience) noexcept {
  if (patience == Patience::DeviceWorkOnly && stamp.stream->hasPendingTask())
    return stamp.stream->poll(stamp.ticket);
  return !stamp.stream->wait(stamp.ticket);
}

void Reaper::add(const StampList *stamps, std::function<void()> release) noexcept {
  const auto complete = [](const Stamp &stamp) { return stamp.stream->isComplete(stamp.ticket); };
  if (!isForked() && !isExiting() && (!stamps || stamps->all(complete)) &&
      device_.streams->isIdle())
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
    if (!stamp.stream->isComplete(stamp.ticket))
      item.front().stamps.push_back(stamp);
  };
  if (stamps)
    stamps->forEach(keep);
  else
    device_.streams->forEach([&](StreamImpl &stream) { keep({&stream, stream.getEnd()}); });
  const std::lock_guard lock(mutex_);
  if (!running_ && !isExiting()) {
    std::thread([this] { work(); }).detach();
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
    const std::lock_guard lock(mutex_);
    waiting.swap(items_);
  }
  const StreamImpl *busy = nullptr; // One query a pass is enough for a run of items on one stream.
  const auto isDone = [&](const Stamp &stamp) {
    if (stamp.stream != busy && !stamp.stream->poll(stamp.ticket))
      busy = stamp.stream;
    return stamp.stream->isComplete(stamp.ticket);
  };
  for (auto item = waiting.begin(); item != waiting.end() && !isExiting() && device_.holds == 0;) {
    std::erase_if(item->stamps, isDone);
    if (item->stamps.empty()) {
      item->release();
      item = waiting.erase(item);
    } else {
      ++item;
    }
  }
  const std::lock_guard lock(mutex_);
  items_.splice(items_.begin(), waiting);
  return !items_.empty();
}

void Reaper::drain(Patience patience) {
  // A release can drop more: a graph lets go of its kernels, and they of their modules.
  for (int pass = 0; pass < 3; ++pass) {
    std::vector<Stamp> stamps;
    {
      const std::scoped_lock locks(collecting_, mutex_);
      for (const Item &item : items_)
        stamps.insert(stamps.end(), item.stamps.begin(), item.stamps.end());
    }
    for (const Stamp &stamp : stamps)
      waitFor(stamp, patience);
    if (!collect())
      return;
  }
}

void Reaper::work() noexcept {
  using std::chrono::microseconds;
  constexpr microseconds shortestPause{200};
  constexpr microseconds longestPause{20'000};
  pthread_setname_np(pthread_self(), "se-reaper");
  while (!isExiting()) {
    {
      std::unique_lock lock(mutex_);
      added_.wait(lock, [&] { return !items_.empty(); });
    }
    for (microseconds pause = shortestPause; collect() && !isExiting();
         pause = std::min(2 * pause, longestPause))
      std::this_thread::sleep_for(pause);
  }
}

} // namespace streamexecutor::detail
