/// \file
/// Expressions that have a stream and a size, and take no memory: counting, one value, and random
/// numbers. They fuse with the rest, so `sum(randomUniform<float>(stream, n, 1) < 0.5f)` stores no
/// array.
#pragma once

#include <streamexecutor/array/Math.h>
#include <streamexecutor/array/Operators.h>
#include <streamexecutor/array/detail/AlgorithmNodes.h>

namespace streamexecutor {
namespace detail {

template <NodeInfo::Kind kind, typename T>
auto draw(const Stream &stream, std::size_t count, std::uint64_t seed,
          std::uint64_t skip) noexcept {
  const char *const name = kind == NodeInfo::Kind::Uniform ? "randomUniform" : "randomNormal";
  return makeExpression<node::Draw<kind, T>>(makeShape(stream, count, name), seed, skip);
}

} // namespace detail

/// `first, first + 1, ...`. Integers wrap around. Each floating-point element is its position,
/// rounded, plus `first`.
template <detail::Number T>
[[nodiscard]] auto iota(const Stream &stream, std::size_t count,
                        std::type_identity_t<T> first = {}) noexcept {
  using namespace detail;
  const auto positions = makeExpression<node::Position>(makeShape(stream, count, "iota"));
  return cast<T>(cast<Computed<T>>(positions) + first);
}

/// `count` times `value`.
template <detail::Number T>
[[nodiscard]] auto full(const Stream &stream, std::size_t count, T value) noexcept {
  using namespace detail;
  return makeExpression<node::Exact<operation::Second, node::Position, node::Constant<T>>>(
      makeShape(stream, count, "full"), value);
}

/// Floating-point numbers that are at least 0 and below 1, or integers with every bit random. They
/// are those of the seed's sequence from `skip` on, and are the same on every device.
template <detail::Number T>
[[nodiscard]] auto randomUniform(const Stream &stream, std::size_t count, std::uint64_t seed,
                                 std::uint64_t skip = 0) noexcept {
  using namespace detail;
  constexpr auto uniform = NodeInfo::Kind::Uniform;
  if constexpr (ShortFloat<T>) {
    // Rounding to the nearest could give 1.
    constexpr float steps = 1 << std::numeric_limits<T>::digits;
    return cast<T>(floor(draw<uniform, float>(stream, count, seed, skip) * steps) * (1 / steps));
  } else if constexpr (std::is_floating_point_v<T>) {
    return draw<uniform, T>(stream, count, seed, skip);
  } else if constexpr (std::is_same_v<T, bool>) {
    return cast<T>(draw<uniform, std::uint32_t>(stream, count, seed, skip) & 1U);
  } else {
    using Word = std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>;
    return cast<T>(draw<uniform, Word>(stream, count, seed, skip));
  }
}

/// Normally distributed numbers with mean 0 and variance 1, which are always finite. They are
/// independent of the same seed's uniform numbers. Their last bits can differ between devices.
template <detail::Number T>
requires(!std::is_integral_v<T>)
    [[nodiscard]] auto randomNormal(const Stream &stream, std::size_t count, std::uint64_t seed,
                                    std::uint64_t skip = 0) noexcept {
  using namespace detail;
  return cast<T>(draw<NodeInfo::Kind::Normal, Computed<T>>(stream, count, seed, skip));
}

} // namespace streamexecutor
