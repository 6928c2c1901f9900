/// \file
/// Conversions between numbers and the bits of the two 16-bit formats. Those of floats have no
/// branches, so that loops over them are vectorised.
#pragma once

#include <bit>
#include <cstdint>
#include <type_traits>

namespace streamexecutor::detail {

/// What every NaN becomes, as on a GPU.
inline constexpr std::uint16_t halfNan = 0x7fff;

constexpr std::uint32_t selectBits(bool condition, std::uint32_t ifTrue, std::uint32_t ifFalse) {
  return ifFalse ^ ((ifTrue ^ ifFalse) & -std::uint32_t{condition});
}

struct HalfFormat {
  static constexpr float widen(std::uint16_t bits) {
    const std::uint32_t size = bits & 0x7fffU;
    const auto subnormal = std::bit_cast<std::uint32_t>(static_cast<float>(int(size)) * 0x1p-24F);
    const std::uint32_t other = (size << 13) + selectBits(size < 0x7c00, 0x38000000, 0x70000000);
    return std::bit_cast<float>((bits & 0x8000U) << 16 |
                                selectBits(size < 0x400, subnormal, other));
  }

  static constexpr std::uint16_t narrow(float value) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    const std::uint32_t size = bits & 0x7fffffff;
    const bool isSmall = size < 0x38800000;
    // Floats just above 0.5 are as far apart as the subnormals are, so this sum does the rounding.
    const float sum = std::bit_cast<float>(selectBits(isSmall, size, 0)) + 0.5F;
    const std::uint32_t normal = (size - 0x38000000 + 0xfff + (size >> 13 & 1)) >> 13;
    const std::uint32_t rounded = selectBits(isSmall, std::bit_cast<std::uint32_t>(sum) & 0x7ff,
                                             selectBits(size < 0x47800000, normal, 0x7c00));
    return static_cast<std::uint16_t>(
        selectBits(size > 0x7f800000, halfNan, (bits >> 16 & 0x8000) | rounded));
  }
};

struct BFloatFormat {
  static constexpr float widen(std::uint16_t bits) {
    return std::bit_cast<float>(std::uint32_t{bits} << 16);
  }

  static constexpr std::uint16_t narrow(float value) {
    const auto bits = std::bit_cast<std::uint32_t>(value);
    return static_cast<std::uint16_t>(selectBits((bits & 0x7fffffff) > 0x7f800000, halfNan,
                                                 (bits + 0x7fff + (bits >> 16 & 1)) >> 16));
  }
};

/// A float that rounds to 16 bits as `value` does. The nearest may not, since it can land on a tie.
/// So its last bit is set whenever bits are lost.
template <typename T> constexpr float toOddFloat(T value) {
  if constexpr (std::is_same_v<T, float> || sizeof(T) <= 2) {
    return static_cast<float>(value);
  } else if constexpr (std::is_floating_point_v<T>) {
    const auto nearest = static_cast<float>(value);
    const auto found = static_cast<T>(nearest);
    const bool isAbove = found > value, isBelow = found < value;
    const std::uint32_t inward =
        std::bit_cast<std::uint32_t>(nearest) - (value < 0 ? isBelow : isAbove);
    return std::bit_cast<float>(inward | (isAbove || isBelow));
  } else {
    const bool isNegative = value < 1 && value != 0;
    auto size = static_cast<std::make_unsigned_t<T>>(value);
    size = isNegative ? 0 - size : size;
    float scale = isNegative ? -1 : 1;
    for (; size >> 24 != 0; scale *= 256)
      size = size >> 8 | ((size & 0xff) != 0);
    return static_cast<float>(size) * scale;
  }
}

} // namespace streamexecutor::detail
