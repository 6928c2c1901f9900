#pragma once

#include "timeline/Reaper.h"

namespace streamexecutor::detail {

/// Bounds the dropped objects of one kind that still wait for their work, by making those who
/// create more wait.
///
/// That work may be waiting for the very caller, so the wait has a timeout. After one, the limit
/// and the timeout both double. A slow device thus soon meets a limit that holds, and a stalled one
/// costs each new object a constant time.
class Backpressure {
public:
  Backpressure(Reaper &reaper, std::size_t limit) noexcept : reaper_(reaper), limit_(limit) {}

  void add(std::size_t amount) noexcept { pending_ += amount; }
  void remove(std::size_t amount) noexcept { pending_ -= amount; }

  /// Call it before creating an object of this size. Two such may always be pending.
  void wait(std::size_t amount) noexcept {
    const auto isWithin = [&](unsigned level) {
      return pending_ >> level <= limit_ || pending_ >> level >> 1 <= amount;
    };
    if (isWithin(0))
      level_ = 0;
    unsigned level = level_;
    if (isWithin(level))
      return;
    const Clock::time_point deadline = Clock::now() + firstTimeout * (1 << std::min(level, 6U));
    for (Backoff backoff; !isWithin(level) && Clock::now() < deadline; backoff.pause())
      reaper_.tryCollect(/*mayWaitForDevice=*/false);
    while (!isWithin(level))
      level_ = ++level;
  }

private:
  static constexpr std::chrono::milliseconds firstTimeout{100};
  Reaper &reaper_;
  const std::size_t limit_;
  std::atomic<std::size_t> pending_{0};
  std::atomic<unsigned> level_{0}; ///< How many times the limit has doubled.
};

} // namespace streamexecutor::detail
