/// \file
/// The shape of a launch: threads in a block, and blocks in the grid. Each converts from an integer
/// of any type or from `{x, y, z}`. A value that is negative or too large is kept, and refused by
/// the launch.
#pragma once

#include <concepts>
#include <cstdint>

namespace streamexecutor {
namespace detail {
template <typename T>
concept Count = std::integral<T> ||(std::is_enum_v<T> &&std::is_convertible_v<T, std::uint64_t>);

struct Dimensions {
  constexpr Dimensions() noexcept = default;
  template <Count A, Count B = int, Count C = int>
  constexpr Dimensions(A x, B y = 1, C z = 1) noexcept
      : X(static_cast<std::uint64_t>(x)), Y(static_cast<std::uint64_t>(y)),
        Z(static_cast<std::uint64_t>(z)) {}

  std::uint64_t X = 1;
  std::uint64_t Y = 1;
  std::uint64_t Z = 1;
};
} // namespace detail

/// The threads in one block, as the 64-bit fields `X`, `Y` and `Z`. Each is 1 unless it is given.
struct BlockDimensions : detail::Dimensions {
  using Dimensions::Dimensions;
};

/// The blocks in a launch, with the fields of BlockDimensions. An empty grid does nothing.
struct GridDimensions : detail::Dimensions {
  using Dimensions::Dimensions;
};

} // namespace streamexecutor
