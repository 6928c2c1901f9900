/// \file
/// se::half and se::bfloat16, the host's twins of CUDA's `__half` and `__nv_bfloat16`. They serve
/// as kernel arguments, elements of memory and arrays, and fields of an SE_STRUCT.
///
/// They are for storage. Each converts to float by itself, so `a * b` is a float, and `<<` prints
/// one. Any number converts to them, rounded once to the nearest, with ties to even. The header
/// needs only the standard library.
#pragma once

#include <streamexecutor/detail/HalfBits.h>

#include <limits>

namespace streamexecutor {

/// \cond
#define SE_DETAIL_SHORT_FLOAT_MEMBERS(Name, Format, Other)                                         \
  Name() = default;                                                                                \
  template <typename T>                                                                            \
  requires std::is_arithmetic_v<T>                                                                 \
  constexpr Name(T value) noexcept : bits(detail::Format::narrow(detail::toOddFloat(value))) {}    \
  constexpr explicit Name(Other value) noexcept;                                                   \
  constexpr operator float() const noexcept { return detail::Format::widen(bits); }                \
  static constexpr Name fromBits(std::uint16_t encoding) noexcept {                                \
    Name made{};                                                                                   \
    made.bits = encoding;                                                                          \
    return made;                                                                                   \
  }                                                                                                \
  constexpr Name &operator+=(float other) noexcept { return *this = *this + other; }               \
  constexpr Name &operator-=(float other) noexcept { return *this = *this - other; }               \
  constexpr Name &operator*=(float other) noexcept { return *this = *this * other; }               \
  constexpr Name &operator/=(float other) noexcept { return *this = *this / other; }               \
  std::uint16_t bits;

struct bfloat16;
/// \endcond

/// IEEE's binary16: 11 bits of precision, and values up to 65,504. Like a float, it starts with no
/// value unless it is written `half{}`. The field `bits` is its encoding, which `half::fromBits`
/// takes.
struct half {
  SE_DETAIL_SHORT_FLOAT_MEMBERS(half, HalfFormat, bfloat16)
};

/// The upper half of a float: 8 bits of precision, and a float's range. It has the members of half,
/// and each of the two converts explicitly to the other.
struct bfloat16 {
  SE_DETAIL_SHORT_FLOAT_MEMBERS(bfloat16, BFloatFormat, half)
};

/// \cond
#undef SE_DETAIL_SHORT_FLOAT_MEMBERS

constexpr half::half(bfloat16 value) noexcept : half(static_cast<float>(value)) {}
constexpr bfloat16::bfloat16(half value) noexcept : bfloat16(static_cast<float>(value)) {}

namespace detail {

template <typename T>
concept ShortFloat = std::is_same_v<T, half> || std::is_same_v<T, bfloat16>;

/// What is not here is as for a float.
template <typename T, int precision> struct ShortFloatLimits : std::numeric_limits<float> {
  static constexpr bool is_iec559 = std::is_same_v<T, half>;
  static constexpr int digits = precision;
  static constexpr int digits10 = (digits - 1) * 301 / 1000;
  static constexpr int max_digits10 = digits * 301 / 1000 + 2;
  static constexpr int max_exponent = 1 << (15 - digits);
  static constexpr int min_exponent = 3 - max_exponent;
  static constexpr int max_exponent10 = max_exponent * 301 / 1000;
  static constexpr int min_exponent10 = (min_exponent - 1) * 301 / 1000;

  static constexpr T min() noexcept { return T::fromBits(1 << (digits - 1)); }
  static constexpr T max() noexcept { return T::fromBits(infinity().bits - 1); }
  static constexpr T lowest() noexcept { return -max(); }
  static constexpr T epsilon() noexcept { return 1.0F / (1 << (digits - 1)); }
  static constexpr T round_error() noexcept { return 0.5F; }
  static constexpr T infinity() noexcept { return std::numeric_limits<float>::infinity(); }
  static constexpr T quiet_NaN() noexcept { return T::fromBits(halfNan); }
  static constexpr T signaling_NaN() noexcept { return T::fromBits(infinity().bits + 1); }
  static constexpr T denorm_min() noexcept { return T::fromBits(1); }
};

} // namespace detail
/// \endcond
} // namespace streamexecutor

/// \cond
template <>
struct std::numeric_limits<streamexecutor::half>
    : streamexecutor::detail::ShortFloatLimits<streamexecutor::half, 11> {};
template <>
struct std::numeric_limits<streamexecutor::bfloat16>
    : streamexecutor::detail::ShortFloatLimits<streamexecutor::bfloat16, 8> {};
/// \endcond
