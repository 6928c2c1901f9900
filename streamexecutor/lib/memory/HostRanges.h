#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <map>
#include <mutex>
#include <optional>

namespace streamexecutor::detail {

/// Some bytes of host memory.
struct HostRange {
  HostRange(const void *first, std::size_t bytes) noexcept
      : begin(reinterpret_cast<std::uintptr_t>(first)), end(begin + bytes) {}
  bool operator==(const HostRange &) const = default;
  bool overlaps(const HostRange &other) const noexcept {
    return begin < other.end && other.begin < end;
  }
  bool contains(const HostRange &other) const noexcept {
    return begin <= other.begin && other.end <= end;
  }

  std::uintptr_t begin;
  std::uintptr_t end;
};

struct RegisteredRange : HostRange {
  bool pinned = false;
};

/// The host memory that is registered with a platform. No two ranges overlap.
class HostRanges {
public:
  /// Adds a range that is not empty, or else gives the one that is in its way.
  std::optional<RegisteredRange> add(const HostRange &range) {
    const std::lock_guard lock(mutex_);
    const std::optional<RegisteredRange> obstacle = findLocked(range);
    if (!obstacle) {
      byEnd_.emplace(range.end, RegisteredRange{range});
      ++count_;
    }
    return obstacle;
  }

  void markPinned(const HostRange &range) noexcept {
    const std::lock_guard lock(mutex_);
    byEnd_.find(range.end)->second.pinned = true;
  }

  void remove(const HostRange &range) noexcept {
    const std::lock_guard lock(mutex_);
    count_ -= byEnd_.erase(range.end);
  }

  /// The first registered range that overlaps `range`.
  std::optional<RegisteredRange> find(const HostRange &range) const noexcept {
    if (count_ == 0)
      return std::nullopt;
    const std::lock_guard lock(mutex_);
    return findLocked(range);
  }

private:
  std::optional<RegisteredRange> findLocked(const HostRange &range) const noexcept {
    const auto next = byEnd_.upper_bound(range.begin);
    if (next == byEnd_.end() || !next->second.overlaps(range))
      return std::nullopt;
    return next->second;
  }

  mutable std::mutex mutex_;
  std::map<std::uintptr_t, RegisteredRange> byEnd_;
  std::atomic<std::size_t> count_{0};
};

} // namespace streamexecutor::detail
