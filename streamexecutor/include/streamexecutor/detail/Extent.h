#pragma once

#include <cstddef>
#include <cstdint>

namespace streamexecutor::detail {

/// A run of elements. Slicing cannot fail, so a slice that does not fit keeps the numbers that it
/// was asked for, and the call that uses it reports them.
struct Extent {
  static constexpr std::size_t unbounded = SIZE_MAX;

  std::size_t offset = 0;
  std::size_t count = 0;
  std::size_t exceededCount = unbounded; ///< The size of the parent that it did not fit.

  constexpr bool isOutOfRange() const noexcept { return exceededCount != unbounded; }
  constexpr std::size_t getCount() const noexcept { return isOutOfRange() ? 0 : count; }

  constexpr Extent slice(std::size_t drop, std::size_t take) const noexcept {
    if (isOutOfRange())
      return *this;
    if (drop > count || take > count - drop)
      return {drop, take, count};
    return {offset + drop, take};
  }
  constexpr Extent dropFront(std::size_t drop) const noexcept {
    return slice(drop, drop > count ? 0 : count - drop);
  }
  constexpr Extent dropBack(std::size_t drop) const noexcept {
    return drop > count ? slice(0, drop) : slice(0, count - drop);
  }
};

} // namespace streamexecutor::detail
