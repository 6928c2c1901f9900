#include "host/runtime/Timeline.h"

#include <algorithm>
#include <chrono>
#include <thread>

namespace streamexecutor::host {
namespace {

using namespace std::chrono_literals;

/// Each look takes the count's cache line from the thread that raises it.
constexpr auto pollingInterval = 1us;

} // namespace

std::uint64_t Timeline::waitFor(std::uint64_t target) noexcept {
  if (const std::uint64_t value = get(); value >= target)
    return value;

  using Clock = std::chrono::steady_clock;
  const Clock::time_point start = Clock::now();
  for (Clock::time_point now = start; now - start < pollingTime;) {
    // Yielding lets the awaited work have this core, if it wants it.
    for (const Clock::time_point next = now + pollingInterval; now < next; now = Clock::now())
      std::this_thread::yield();
    if (const std::uint64_t value = get(); value >= target)
      return value;
  }
  return sleepUntil(target);
}

std::uint64_t Timeline::sleepUntil(std::uint64_t target) noexcept {
  if (const std::uint64_t value = get(); value >= target)
    return value;
  std::unique_lock lock(mutex_);
  for (;;) {
    wakeAt_.store(std::min(wakeAt_.load(), target));
    if (const std::uint64_t value = get(); value >= target)
      return value;
    advanced_.wait(lock);
  }
}

void Timeline::wake() noexcept {
  {
    const std::lock_guard lock(mutex_);
    wakeAt_.store(never);
  }
  advanced_.notify_all();
}

} // namespace streamexecutor::host
