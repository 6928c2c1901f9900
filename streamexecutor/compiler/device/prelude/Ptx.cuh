// What PTX's instructions need beyond the device library. Only assembly/Library.cpp includes it.
#pragma once
#pragma GCC system_header
#pragma clang force_cuda_host_device begin

#include "HalfBits.cuh"

namespace __se::ptx {

using F16 = HalfMath<Fp16>;
using Bf16 = HalfMath<__se::Bf16>;

inline float toOddFloat(double x) {
  const float nearest = x;
  return makeOdd(nearest, fabs((double)nearest) > fabs(x), fabs((double)nearest) < fabs(x));
}

inline float keepWithin(float x, unsigned largestBits) {
  const float largest = __uint_as_float(largestBits);
  return fabsf(x) > largest ? copysignf(largest, x) : x;
}

// A tf32 is a float whose low 13 bits are zero.
inline unsigned toTf32(float x, unsigned increment) {
  return x != x ? 0x7fffe000 : (__float_as_uint(x) + increment) & ~0x1fffU;
}
inline unsigned toTf32_rz(float x) { return toTf32(x, 0); }
inline unsigned toTf32_rn(float x) { return toTf32(x, 0xfff + (__float_as_uint(x) >> 13 & 1)); }
inline unsigned toTf32_rna(float x, bool staysFinite) {
  const unsigned bits = (__float_as_uint(x) + (isfinite(x) ? 0x1000 : 0)) & ~0x1fffU;
  return staysFinite && !isfinite(__uint_as_float(bits)) ? bits - 0x2000 : bits;
}

// A float of 8 bits. Codes above `largest` are NaNs, but for `infinity`.
template <int fractionBits, int bias, unsigned largest, unsigned infinity> struct Fp8 {
  static constexpr unsigned dropped = 23 - fractionBits, rebias = (127 - bias) << 23;
  static constexpr float subnormalsInOne = 1 << (bias - 1 + fractionBits);

  static float toFloat(unsigned code) {
    const unsigned size = code & 0x7f;
    const float value = size == infinity            ? INFINITY
                        : size > largest            ? NAN
                        : size >> fractionBits == 0 ? size * (1 / subnormalsInOne)
                                                    : __uint_as_float((size << dropped) + rebias);
    return code & 0x80 ? -value : value;
  }

  static unsigned round(float x) {
    const unsigned bits = __float_as_uint(x), size = bits & 0x7fffffff;
    const unsigned code =
        size < rebias + (1 << 23)
            ? (unsigned)rintf(fabsf(x) * subnormalsInOne)
            : (size - rebias + (1 << (dropped - 1)) - 1 + (size >> dropped & 1)) >> dropped;
    return x != x ? 0x7f : (bits >> 24 & 0x80) | min(code, largest);
  }
};
using E4m3 = Fp8<3, 7, 0x7e, ~0U>;
using E5m2 = Fp8<2, 15, 0x7b, 0x7c>;

template <class Math> HalfBits addHalf(void *address, HalfBits value) {
  return update((HalfBits *)address, [=](HalfBits old) { return Math::add(old, value); });
}
template <class Math> unsigned addPair(void *address, unsigned value) {
  return update((unsigned *)address, [=](unsigned old) {
    return (unsigned)Math::add(old >> 16, value >> 16) << 16 | Math::add(old, value);
  });
}

#ifdef __SE_HOST__
extern "C" int readClock(int clock, long *time) __asm__("clock_gettime");
inline uint64_t readTimer() {
  long time[2];
  readClock(0, time);
  return time[0] * 1'000'000'000 + time[1];
}
#else
extern "C" __SE_REFUSED("the PTX '%globaltimer'") uint64_t readTimer() __asm__("__se_timer");
#endif

} // namespace __se::ptx

#pragma clang force_cuda_host_device end
