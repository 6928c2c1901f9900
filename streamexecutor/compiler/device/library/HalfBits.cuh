// The arithmetic of the two 16-bit formats, on their bits. It is done in float, which has more than
// twice their precision, so a sum, product, quotient or root may be rounded twice and still be
// right. Nothing here needs doubles, and conversions need no subnormal floats.
#pragma once

namespace __se {

using HalfBits = unsigned short;
enum class Rounding { rn, rz, rd, ru };

// The one NaN that a GPU's arithmetic gives, in either format.
constexpr HalfBits halfNan = 0x7fff;

// A back end may put an instruction in the place of these two. For a NaN they may give any NaN.
inline float widenFp16(HalfBits bits) {
  const unsigned size = bits & 0x7fffU, moved = (size << 13) + 0x38000000;
  const unsigned subnormal = __float_as_uint(__uint_as_float(moved + 0x00800000) - 6.103515625e-5f);
  const unsigned wide = size < 0x400 ? subnormal : size < 0x7c00 ? moved : moved + 0x38000000;
  return __uint_as_float((bits & 0x8000U) << 16 | wide);
}
inline HalfBits narrowToFp16(float value) {
  const unsigned bits = __float_as_uint(value), size = bits & 0x7fffffff;
  // Floats just above a half are as far apart as the subnormals are, so this sum does the rounding.
  const unsigned subnormal = __float_as_uint(__uint_as_float(size) + 0.5f) - 0x3f000000;
  const unsigned normal = (size - 0x38000000 + 0xfff + (size >> 13 & 1)) >> 13;
  const unsigned large = size > 0x7f800000 ? halfNan : 0x7c00;
  return (bits >> 16 & 0x8000) | (size < 0x38800000   ? subnormal
                                  : size < 0x47800000 ? normal
                                                      : large);
}

struct Fp16 {
  static constexpr HalfBits one = 0x3c00, infinity = 0x7c00;
  static float widen(HalfBits bits) { return widenFp16(bits); }
  static HalfBits narrow(float value) {
    const HalfBits bits = narrowToFp16(value);
    return value != value ? halfNan : bits;
  }
  static float toFloat(HalfBits bits) {
    const float value = widen(bits);
    return value != value ? __uint_as_float(0x7fffffff) : value;
  }
  // An integer that a float cannot hold is far out of range.
  template <class Integer> static float toOddFloat(Integer value) { return value; }
  static float multiplyAdd(float a, float b, float c) { return a * b + c; }
};

struct Bf16 {
  static constexpr HalfBits one = 0x3f80, infinity = 0x7f80;
  static float widen(HalfBits bits) { return __uint_as_float((unsigned)bits << 16); }
  static HalfBits narrow(float value) {
    const unsigned bits = __float_as_uint(value);
    return value != value ? halfNan : (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  }
  static float toFloat(HalfBits bits) { return widen(bits); }
  template <class Integer> static float toOddFloat(Integer value) {
    if (sizeof value == 2)
      return value;
    const unsigned long long size = value < 0 ? 0ULL - value : value;
    const unsigned long long lost = (1ULL << (40 - __clzll(size | 0xffffff))) - 1;
    const float kept = (size | ((size & lost) + lost)) & ~lost;
    return value < 0 ? -kept : kept;
  }
  // The product alone may be out of a float's range. Some drivers' fmaf drops subnormals.
  static float multiplyAdd(float a, float b, float c) {
    const float product = __fmul_rn(a, b), halved = __fmul_rn(a * 0.5f, b) + c * 0.5f;
    const bool isTooLarge = isinf(product) & isfinite(a) & isfinite(b);
    const bool isTooSmall = (product == 0) & (a != 0) & (b != 0);
    return isTooLarge ? (isinf(c) ? c : halved * 2) : isTooSmall & (c == 0) ? product : product + c;
  }
};

// Of the two floats around an inexact result, the odd one rounds to 16 bits as the result would.
inline float makeOdd(float nearest, bool isTooLarge, bool isTooSmall) {
  return __uint_as_float((__float_as_uint(nearest) - isTooLarge) | (isTooLarge | isTooSmall));
}

template <class Format> struct HalfMath : Format {
  using Format::infinity;
  using Format::narrow;
  using Format::one;
  using Format::widen;

  static bool isNan(HalfBits a) { return (a & 0x7fff) > infinity; }
  static bool isUnordered(HalfBits a, HalfBits b) { return isNan(a) | isNan(b); }
  // An integer that compares as the number does.
  static short rank(HalfBits a) { return a & 0x8000 ? -(a & 0x7fff) : a; }

  static HalfBits round(float value, Rounding mode) {
    const HalfBits nearest = narrow(value);
    if (mode == Rounding::rn || value != value)
      return nearest;
    const unsigned exact = __float_as_uint(value), found = __float_as_uint(widen(nearest));
    const bool goesOutward = mode == (nearest & 0x8000 ? Rounding::rd : Rounding::ru);
    return goesOutward ? nearest + (found < exact) : nearest - (found > exact);
  }
  static HalfBits fromDouble(double value) {
    // This alone keeps a NaN's sign, and as much of its payload as fits.
    constexpr unsigned unit = infinity & -infinity;
    const unsigned high = __double2hiint(value), payload = (high & 0xfffff) / (0x100000 / unit);
    const HalfBits ifNan = (high >> 16 & 0x8000) | infinity | unit / 2 | payload;
    const float nearest = value;
    const double size = value < 0 ? -value : value, found = fabsf(nearest);
    const HalfBits rounded = narrow(makeOdd(nearest, found > size, found < size));
    return value != value ? ifNan : rounded;
  }

  static HalfBits add(HalfBits a, HalfBits b) { return narrow(widen(a) + widen(b)); }
  static HalfBits sub(HalfBits a, HalfBits b) { return narrow(widen(a) - widen(b)); }
  static HalfBits mul(HalfBits a, HalfBits b) { return narrow(widen(a) * widen(b)); }
  static HalfBits div(HalfBits a, HalfBits b) { return narrow(widen(a) / widen(b)); }
  static HalfBits fma(HalfBits a, HalfBits b, HalfBits c) {
    // The product is exact, and Knuth's two-sum finds what the sum lost.
    const float product = __fmul_rn(widen(a), widen(b)), term = widen(c);
    const float sum = Format::multiplyAdd(widen(a), widen(b), term), part = sum - product;
    const float lost = (product - (sum - part)) + (term - part), outward = sum < 0 ? -lost : lost;
    return narrow(makeOdd(sum, outward<0, outward> 0));
  }
  static HalfBits neg(HalfBits a) { return isNan(a) ? halfNan : a ^ 0x8000; }
  static HalfBits abs(HalfBits a) { return isNan(a) ? halfNan : a & 0x7fff; }
  static HalfBits saturate(HalfBits a) { return a > infinity ? 0 : a > one ? one : a; }
  static HalfBits relu(HalfBits a) { return a & 0x8000 ? 0 : a; }

  // Here -0 is less than +0.
  static HalfBits choose(HalfBits a, HalfBits b, bool wantsLess) {
    const bool isLess = rank(a) - (a >> 15) < rank(b) - (b >> 15);
    return isNan(a) ? (isNan(b) ? halfNan : b) : isNan(b) | (isLess == wantsLess) ? a : b;
  }
};

// The whole number as an Integer, or the nearest that there is.
template <class Integer> Integer clampToInteger(float whole) {
  constexpr bool isSigned = (Integer)-1 < 0;
  if (sizeof(Integer) == 8)
    return isSigned ? __float2ll_rz(whole) : __float2ull_rz(whole);
  if (sizeof(Integer) == 4)
    return isSigned ? __float2int_rz(whole) : __float2uint_rz(whole);
  constexpr int highest = (sizeof(Integer) == 1 ? 0xff : 0xffff) >> isSigned;
  return min(max(__float2int_rz(whole), isSigned ? ~highest : 0), highest);
}

} // namespace __se
