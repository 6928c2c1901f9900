#pragma once

#include <algorithm>

namespace streamexecutor::detail {

/// Some bytes, by offset or by address.
struct ByteRun {
  static ByteRun at(const void *first, std::size_t bytes) noexcept {
    return {reinterpret_cast<std::size_t>(first), reinterpret_cast<std::size_t>(first) + bytes};
  }
  bool operator==(const ByteRun &) const noexcept = default;
  bool overlaps(const ByteRun &other) const noexcept {
    return std::max(begin, other.begin) < std::min(end, other.end);
  }
  bool contains(const ByteRun &other) const noexcept {
    return begin <= other.begin && other.end <= end;
  }

  std::size_t begin = 0;
  std::size_t end = 0;
};

} // namespace streamexecutor::detail
