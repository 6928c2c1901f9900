#pragma once

#include "support/ByteRun.h"

#include <compare>

namespace streamexecutor::detail {

/// The bytes that one side of a copy touches, by address or by offset. Its rows ascend.
struct Rows {
  std::size_t first = 0;
  std::size_t rowBytes = 0;
  std::size_t rows = 1;
  std::size_t slices = 1;
  std::size_t rowPitch = 0;
  std::size_t slicePitch = 0;

  static Rows of(ByteRun bytes) noexcept { return {bytes.begin, bytes.end - bytes.begin}; }
  auto operator<=>(const Rows &) const = default; // NOLINT(modernize-use-nullptr)
  std::size_t getCount() const noexcept { return rows * slices; }
  std::size_t getStart(std::size_t row) const noexcept {
    return first + row / rows * slicePitch + row % rows * rowPitch;
  }
  ByteRun getRow(std::size_t row) const noexcept {
    return {getStart(row), getStart(row) + rowBytes};
  }
  std::size_t getEnd() const noexcept {
    return first + (slices - 1) * slicePitch + (rows - 1) * rowPitch + rowBytes;
  }

  /// Whether the two share a byte. Lying in each other's gaps does not count.
  bool overlaps(const Rows &other) const noexcept {
    if (first >= other.getEnd() || other.first >= getEnd())
      return false;
    for (std::size_t ours = 0, theirs = 0; ours < getCount() && theirs < other.getCount();) {
      if (getStart(ours) + rowBytes <= other.getStart(theirs))
        ++ours;
      else if (other.getStart(theirs) + other.rowBytes <= getStart(ours))
        ++theirs;
      else
        return true;
    }
    return false;
  }
};

} // namespace streamexecutor::detail
