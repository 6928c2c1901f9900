// A 16-bit float, its pair, and their conversions. Fp16.cuh and Bf16.cuh each include this, with:
//
//   __SE_ONE, __SE_TWO            the names of the two types
//   __SE_NAME(before, after)      a name around the format's own, such as __float2half_rn
//   __SE_RAW, __SE_RAW2           the types that show the bits
//   __SE_MATH                     the arithmetic, from HalfBits.cuh
//   __SE_OTHER                    the other format's type
//   __SE_NO_CONVERSIONS, __SE_NO_OPERATORS, __SE_NO_PAIR_OPERATORS, if those are to be left out
//
// The types are structs of their own and the functions are not templates, because other headers
// declare the types, and callers count on implicit conversions.

typedef struct alignas(2) {
  unsigned short x;
} __SE_RAW;
typedef struct alignas(4) {
  unsigned short x, y;
} __SE_RAW2;

struct __SE_OTHER;

#define __SE_CONVERT_TO(Integer)                                                                   \
  operator Integer() const { return __se::clampToInteger<Integer>(__SE_MATH::widen(__x)); }
#define __SE_CONSTRUCT_FROM(Integer)                                                               \
  __SE_CONVERT_TO(Integer)                                                                         \
  __SE_ONE(Integer value) : __x(__SE_MATH::narrow(__SE_MATH::toOddFloat(value))) {}
#define __SE_ASSIGN_FROM(Number)                                                                   \
  __SE_ONE &operator=(Number value) { return *this = __SE_ONE(value); }
#define __SE_INTEROPERATE(Integer) __SE_CONSTRUCT_FROM(Integer) __SE_ASSIGN_FROM(Integer)

struct alignas(2) __SE_ONE {
  __SE_ONE() = default;
  constexpr __SE_ONE(const __SE_RAW &raw) : __x(raw.x) {}
  __SE_ONE &operator=(const __SE_RAW &raw) { return __x = raw.x, *this; }
  volatile __SE_ONE &operator=(const __SE_RAW &raw) volatile {
    __x = raw.x;
    return *this;
  }
  volatile __SE_ONE &operator=(const volatile __SE_RAW &raw) volatile {
    __x = raw.x;
    return *this;
  }
  operator __SE_RAW() const { return {__x}; }
  operator __SE_RAW() const volatile { return {__x}; }

#ifndef __SE_NO_CONVERSIONS
  explicit inline __SE_ONE(__SE_OTHER value);
  __SE_ONE(float value) : __x(__SE_MATH::narrow(value)) {}
  __SE_ONE(double value) : __x(__SE_MATH::fromDouble(value)) {}
  operator float() const { return __SE_MATH::toFloat(__x); }
  constexpr operator bool() const { return (__x & 0x7fff) != 0; }
  // clang-format off
  __SE_ASSIGN_FROM(float) __SE_ASSIGN_FROM(double)
  __SE_CONVERT_TO(char) __SE_CONVERT_TO(signed char) __SE_CONVERT_TO(unsigned char)
  __SE_INTEROPERATE(short) __SE_INTEROPERATE(unsigned short)
  __SE_INTEROPERATE(int) __SE_INTEROPERATE(unsigned)
  __SE_CONSTRUCT_FROM(long) __SE_CONSTRUCT_FROM(unsigned long)
  __SE_INTEROPERATE(long long) __SE_INTEROPERATE(unsigned long long)
#endif

protected:
  unsigned short __x;
  // clang-format on
};

struct alignas(4) __SE_TWO {
  __SE_TWO() = default;
  constexpr __SE_TWO(const __SE_ONE &low, const __SE_ONE &high) : x(low), y(high) {}
  __SE_TWO(const __SE_RAW2 &raw) : x(__SE_RAW{raw.x}), y(__SE_RAW{raw.y}) {}
  operator __SE_RAW2() const { return {__SE_RAW(x).x, __SE_RAW(y).x}; }

  __SE_ONE x, y;
};

#define __SE_BITS __SE_NAME(__, _as_ushort)
#define __SE_MAKE __SE_NAME(__ushort_as_, )
inline unsigned short __SE_BITS(__SE_ONE a) { return __SE_RAW(a).x; }
inline __SE_ONE __SE_MAKE(unsigned short bits) { return __SE_RAW{bits}; }
inline short __SE_NAME(__, _as_short)(__SE_ONE a) { return __SE_BITS(a); }
inline __SE_ONE __SE_NAME(__short_as_, )(short bits) { return __SE_MAKE(bits); }

#define __SE_WIDEN(a) __SE_MATH::widen(__SE_BITS(a))
#define __SE_NARROW __SE_NAME(__float2, )
inline __SE_ONE __SE_NARROW(float a) { return __SE_MAKE(__SE_MATH::narrow(a)); }
inline __SE_ONE __SE_NAME(__double2, )(double a) { return __SE_MAKE(__SE_MATH::fromDouble(a)); }
inline float __SE_NAME(__, 2float)(__SE_ONE a) { return __SE_MATH::toFloat(__SE_BITS(a)); }

#define __SE_TO_WHOLE(tag, Integer, mode, toWhole)                                                 \
  inline Integer __SE_NAME(__, 2##tag##_##mode)(__SE_ONE a) {                                      \
    return __se::clampToInteger<Integer>(toWhole(__SE_WIDEN(a)));                                  \
  }
#define __SE_BOTH_WAYS(tag, Integer, mode, toWhole)                                                \
  __SE_TO_WHOLE(tag, Integer, mode, toWhole)                                                       \
  inline __SE_ONE __SE_NAME(__##tag##2, _##mode)(Integer a) {                                      \
    return __SE_NAME(__float2, _##mode)(__SE_MATH::toOddFloat(a));                                 \
  }
#define __SE_IN_MODE(mode, toWhole)                                                                \
  inline __SE_ONE __SE_NAME(__float2, _##mode)(float a) {                                          \
    return __SE_MAKE(__SE_MATH::round(a, __se::Rounding::mode));                                   \
  }                                                                                                \
  __SE_BOTH_WAYS(short, short, mode, toWhole)                                                      \
  __SE_BOTH_WAYS(ushort, unsigned short, mode, toWhole)                                            \
  __SE_BOTH_WAYS(int, int, mode, toWhole)                                                          \
  __SE_BOTH_WAYS(uint, unsigned, mode, toWhole)                                                    \
  __SE_BOTH_WAYS(ll, long long, mode, toWhole)                                                     \
  __SE_BOTH_WAYS(ull, unsigned long long, mode, toWhole)
__SE_IN_MODE(rn, rintf)
__SE_IN_MODE(rz, )
__SE_IN_MODE(rd, floorf)
__SE_IN_MODE(ru, ceilf)
__SE_TO_WHOLE(char, signed char, rz, )
__SE_TO_WHOLE(uchar, unsigned char, rz, )

inline __SE_TWO __SE_NAME(make_, 2)(__SE_ONE low, __SE_ONE high) { return {low, high}; }
inline __SE_TWO __SE_NAME(__halves2, 2)(__SE_ONE low, __SE_ONE high) { return {low, high}; }
inline __SE_TWO __SE_NAME(__lows2, 2)(__SE_TWO a, __SE_TWO b) { return {a.x, b.x}; }
inline __SE_TWO __SE_NAME(__highs2, 2)(__SE_TWO a, __SE_TWO b) { return {a.y, b.y}; }
inline __SE_TWO __SE_NAME(__low2, 2)(__SE_TWO a) { return {a.x, a.x}; }
inline __SE_TWO __SE_NAME(__high2, 2)(__SE_TWO a) { return {a.y, a.y}; }
inline __SE_TWO __lowhigh2highlow(__SE_TWO a) { return {a.y, a.x}; }
inline __SE_ONE __SE_NAME(__low2, )(__SE_TWO a) { return a.x; }
inline __SE_ONE __SE_NAME(__high2, )(__SE_TWO a) { return a.y; }
inline float __low2float(__SE_TWO a) { return __SE_NAME(__, 2float)(a.x); }
inline float __high2float(__SE_TWO a) { return __SE_NAME(__, 2float)(a.y); }
inline float2 __SE_NAME(__, 22float2)(__SE_TWO a) { return {__low2float(a), __high2float(a)}; }
inline __SE_TWO __SE_NAME(__floats2, 2_rn)(float a, float b) {
  return {__SE_NARROW(a), __SE_NARROW(b)};
}
inline __SE_TWO __SE_NAME(__float2, 2_rn)(float a) { return {__SE_NARROW(a), __SE_NARROW(a)}; }
inline __SE_TWO __SE_NAME(__float22, 2_rn)(float2 a) {
  return {__SE_NARROW(a.x), __SE_NARROW(a.y)};
}
