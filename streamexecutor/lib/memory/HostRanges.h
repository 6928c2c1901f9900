#pragma once

#include "support/ByteRun.h"
#include "support/Locks.h"

#include <cstdint>
#include <map>
#include <optional>

namespace streamexecutor::detail {

struct RegisteredRange : ByteRun {
  bool pinned = false;
};

/// The host memory that is registered with a platform. No two ranges overlap.
class HostRanges {
public:
  /// Adds a range that is not empty, or else gives the one that is in its way.
  std::optional<RegisteredRange> add(const ByteRun &range) {
    const Lock lock(mutex_);
    const std::optional<RegisteredRange> obstacle = findLocked(range);
    if (!obstacle) {
      byEnd_.emplace(range.end, RegisteredRange{range});
      ++count_;
    }
    return obstacle;
  }

  void markPinned(const ByteRun &range) noexcept {
    const Lock lock(mutex_);
    byEnd_.find(range.end)->second.pinned = true;
  }

  void remove(const ByteRun &range) noexcept {
    const Lock lock(mutex_);
    count_ -= byEnd_.erase(range.end);
  }

  /// The first registered range that overlaps `range`.
  std::optional<RegisteredRange> find(const ByteRun &range) const noexcept {
    if (count_ == 0)
      return std::nullopt;
    const Lock lock(mutex_);
    return findLocked(range);
  }

private:
  std::optional<RegisteredRange> findLocked(const ByteRun &range) const noexcept
      SE_REQUIRES(mutex_) {
    const auto next = byEnd_.upper_bound(range.begin);
    if (next == byEnd_.end() || !next->second.overlaps(range))
      return std::nullopt;
    return next->second;
  }

  mutable Mutex mutex_;
  std::map<std::uintptr_t, RegisteredRange> byEnd_ SE_GUARDED_BY(mutex_);
  std::atomic<std::size_t> count_{0};
};

} // namespace streamexecutor::detail
