// Bit operations, conversions, rounded arithmetic and cached loads.
#pragma once

#include "Math.cuh"

inline int __popc(unsigned x) { return __builtin_popcount(x); }
inline int __popcll(unsigned long long x) { return __builtin_popcountll(x); }
inline int __clz(int x) { return x ? __builtin_clz(x) : 32; }
inline int __clzll(long long x) { return x ? __builtin_clzll(x) : 64; }
inline int __ffs(int x) { return __builtin_ffs(x); }
inline int __ffsll(long long x) { return __builtin_ffsll(x); }
inline unsigned long long __brevll(unsigned long long x) {
  x = (x >> 1 & 0x5555555555555555) | (x & 0x5555555555555555) << 1;
  x = (x >> 2 & 0x3333333333333333) | (x & 0x3333333333333333) << 2;
  return __builtin_bswap64((x >> 4 & 0x0f0f0f0f0f0f0f0f) | (x & 0x0f0f0f0f0f0f0f0f) << 4);
}
inline unsigned __brev(unsigned x) { return __brevll(x) >> 32; }
inline unsigned __byte_perm(unsigned low, unsigned high, unsigned selector) {
  const uint64_t bytes = (uint64_t)high << 32 | low;
  unsigned result = 0;
  for (int i = 0; i < 4; ++i)
    result |= (bytes >> (selector >> 4 * i & 7) * 8 & 0xff) << 8 * i;
  return result;
}
inline unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return ((uint64_t)high << 32 | low) << (shift & 31) >> 32;
}
inline unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return ((uint64_t)high << 32 | low) >> (shift & 31);
}

inline int __mul24(int a, int b) {
  return (unsigned)((int)((unsigned)a << 8) >> 8) * ((int)((unsigned)b << 8) >> 8);
}
inline unsigned __umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }
inline int __mulhi(int a, int b) { return (int64_t)a * b >> 32; }
inline unsigned __umulhi(unsigned a, unsigned b) { return (uint64_t)a * b >> 32; }
inline long long __mul64hi(long long a, long long b) { return (__int128)a * b >> 64; }
inline unsigned long long __umul64hi(unsigned long long a, unsigned long long b) {
  return (unsigned __int128)a * b >> 64;
}
inline int __hadd(int a, int b) { return ((int64_t)a + b) >> 1; }
inline int __rhadd(int a, int b) { return ((int64_t)a + b + 1) >> 1; }
inline unsigned __uhadd(unsigned a, unsigned b) { return ((uint64_t)a + b) >> 1; }
inline unsigned __urhadd(unsigned a, unsigned b) { return ((uint64_t)a + b + 1) >> 1; }
inline unsigned __sad(int a, int b, unsigned sum) { return sum + max(a, b) - min(a, b); }
inline unsigned __usad(unsigned a, unsigned b, unsigned sum) { return sum + max(a, b) - min(a, b); }

#define __SE_REINTERPRET(name, From, To)                                                           \
  inline To name(From x) { return __builtin_bit_cast(To, x); }
__SE_REINTERPRET(__float_as_int, float, int)
__SE_REINTERPRET(__float_as_uint, float, unsigned)
__SE_REINTERPRET(__int_as_float, int, float)
__SE_REINTERPRET(__uint_as_float, unsigned, float)
__SE_REINTERPRET(__double_as_longlong, double, long long)
__SE_REINTERPRET(__longlong_as_double, long long, double)
inline int __double2hiint(double x) { return __double_as_longlong(x) >> 32; }
inline int __double2loint(double x) { return __double_as_longlong(x); }
inline double __hiloint2double(int high, int low) {
  return __longlong_as_double((uint64_t)high << 32 | (unsigned)low);
}

namespace __se {
// A GPU clamps where C++ leaves the result undefined.
template <class To, class From> To saturate(From x, To lowest, To highest) {
  // A NaN gives the top bit if either type has 64 bits.
  const To ofNan = sizeof(To) == 8 || sizeof(From) == 8 ? (To)(1ULL << (8 * sizeof(To) - 1)) : 0;
  return x >= (From)highest ? highest : x <= (From)lowest ? lowest : x == x ? (To)x : ofNan;
}
// Rounds towards `direction`, which is 0 or an infinity. `Exact` holds both x and what it becomes.
template <class To, class Exact, class From> To roundTowards(From x, float direction) {
  const To nearest = x;
  const bool isAbove = (Exact)nearest > (Exact)x, isBelow = (Exact)nearest < (Exact)x;
  const bool goesDown = direction == 0 ? x > 0 : direction < 0;
  return (goesDown ? isAbove : isBelow) ? nextafter(nearest, (To)direction) : nearest;
}
// Keeps a result from being fused with the next operation.
#ifdef __SE_COMPILER
extern "C" __attribute__((const)) float __se_rounded_float(float);
extern "C" __attribute__((const)) double __se_rounded_double(double);
inline float keepRounded(float x) { return __se_rounded_float(x); }
inline double keepRounded(double x) { return __se_rounded_double(x); }
#else
template <class T> T keepRounded(T x) {
  const volatile T kept = x;
  return kept;
}
#endif
} // namespace __se

#define __SE_TO_INTEGER(name, From, To, lowest, highest)                                           \
  inline To name##_rn(From x) { return __se::saturate<To>(rint(x), lowest, highest); }             \
  inline To name##_rz(From x) { return __se::saturate<To>(x, lowest, highest); }                   \
  inline To name##_ru(From x) { return __se::saturate<To>(ceil(x), lowest, highest); }             \
  inline To name##_rd(From x) { return __se::saturate<To>(floor(x), lowest, highest); }
#define __SE_CONVERSIONS(tag, T, lowest, highest)                                                  \
  __SE_TO_INTEGER(__float2##tag, float, T, lowest, highest)                                        \
  __SE_TO_INTEGER(__double2##tag, double, T, lowest, highest)                                      \
  inline float __##tag##2float_rn(T x) { return x; }                                               \
  inline double __##tag##2double_rn(T x) { return x; }
__SE_CONVERSIONS(int, int, INT_MIN, INT_MAX)
__SE_CONVERSIONS(uint, unsigned, 0, UINT_MAX)
__SE_CONVERSIONS(ll, long long, LLONG_MIN, LLONG_MAX)
__SE_CONVERSIONS(ull, unsigned long long, 0, ULLONG_MAX)
inline float __double2float_rn(double x) { return x; }

#define __SE_DIRECTED(name, From, Exact)                                                           \
  inline float name##_rz(From x) { return __se::roundTowards<float, Exact>(x, 0); }                \
  inline float name##_ru(From x) { return __se::roundTowards<float, Exact>(x, INFINITY); }         \
  inline float name##_rd(From x) { return __se::roundTowards<float, Exact>(x, -INFINITY); }
__SE_DIRECTED(__int2float, int, long long)
__SE_DIRECTED(__uint2float, unsigned, long long)
__SE_DIRECTED(__double2float, double, double)

#define __SE_ROUNDED(prefix, T)                                                                    \
  inline T prefix##add_rn(T a, T b) { return __se::keepRounded(a) + __se::keepRounded(b); }        \
  inline T prefix##sub_rn(T a, T b) { return __se::keepRounded(a) - __se::keepRounded(b); }        \
  inline T prefix##mul_rn(T a, T b) { return __se::keepRounded(a * b); }                           \
  inline T prefix##div_rn(T a, T b) { return a / __se::keepRounded(b); }                           \
  inline T prefix##rcp_rn(T x) { return 1 / x; }                                                   \
  inline T prefix##sqrt_rn(T x) { return sqrt(x); }
__SE_ROUNDED(__f, float)
__SE_ROUNDED(__d, double)
inline float __frsqrt_rn(float x) { return rsqrt((double)x); }
inline float __fmaf_rn(float a, float b, float c) { return fmaf(a, b, c); }
inline double __fma_rn(double a, double b, double c) { return fma(a, b, c); }

#define __SE_LOAD(name)                                                                            \
  template <class T> T name(const T *address) { return *address; }
#define __SE_STORE(name)                                                                           \
  template <class T, class Value> void name(T *address, Value value) { *address = value; }
// clang-format off
__SE_LOAD(__ldg) __SE_LOAD(__ldca) __SE_LOAD(__ldcg) __SE_LOAD(__ldcs) __SE_LOAD(__ldlu)
__SE_STORE(__stwb) __SE_STORE(__stcg) __SE_STORE(__stcs) __SE_STORE(__stwt)
    // clang-format on
