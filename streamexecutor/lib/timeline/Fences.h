#pragma once

#include "driver/EventPool.h"
#include "timeline/Timeline.h"

namespace streamexecutor::detail {

/// The events that were recorded in a stream only to learn its progress, oldest first. Not
/// thread-safe.
class Fences {
public:
  bool covers(Ticket ticket) const noexcept {
    return !fences_.empty() && fences_.back().ticket >= ticket;
  }
  /// `event` completes when `ticket` does.
  void add(Ticket ticket, PooledEvent event) { fences_.push_back({ticket, std::move(event)}); }
  void clear() noexcept { fences_.clear(); }

  /// Calls `complete(ticket, outcome)` for each fence that has been passed, until `wanted` is.
  template <typename Complete>
  void collect(const Timeline &timeline, Ticket wanted, Complete complete) noexcept {
    auto fence = fences_.begin();
    for (; fence != fences_.end() && !timeline.isComplete(wanted); ++fence) {
      if (timeline.isComplete(fence->ticket))
        continue;
      const Expected<bool> done = fence->event.query();
      if (done && !*done)
        break;
      complete(fence->ticket, done.takeError());
    }
    fences_.erase(fences_.begin(), fence);
  }

private:
  struct Fence {
    Ticket ticket;
    PooledEvent event;
  };
  std::vector<Fence> fences_;
};

} // namespace streamexecutor::detail
