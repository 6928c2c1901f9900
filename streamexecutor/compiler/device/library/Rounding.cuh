// Arithmetic and conversions that name their rounding: to nearest (rn), towards zero (rz), up (ru)
// or down (rd). OpenCL has no rounding modes, and a CPU's are slow to change. So each directed
// result is the nearest one, moved a step if the sign of its error calls for that.
#pragma once

#include "Precision.cuh"

namespace __se {

enum class Towards { Zero, Up, Down };

// `side` is the sign of the exact result less the nearest.
template <Towards way, class T> T redirect(T nearest, int side) {
  const auto bits = toBits(nearest);
  const int outwards = bits < 0 ? -side : side;
  const bool growing = way == (bits < 0 ? Towards::Down : Towards::Up);
  return __builtin_bit_cast(T, bits + (growing ? outwards > 0 : -(outwards < 0)));
}

template <class T> int compare(T a, T b) { return (a > b) - (a < b); }

// The sign of a * b - c, or 0 for a NaN. A difference that underflows still gives its zero a sign.
template <class T> int compareProduct(T a, T b, T c) {
  const T over = fma(a, b, -c), under = fma(keepRounded(-a), b, c);
  const bool areZeros = c == 0 && (a == 0 || b == 0);
  return over == over && !areZeros ? (toBits(under) < 0) - (toBits(over) < 0) : 0;
}

template <class T> Wide<T> addExactly(T a, T b) {
  const T large = fabs(a) > fabs(b) ? a : b, small = fabs(a) > fabs(b) ? b : a, sum = a + b;
  return {sum, small - (sum - large)};
}

template <Towards way, class T> T add(T a, T b) {
  if constexpr (way == Towards::Down) // So terms that cancel give -0.
    return -add<Towards::Up>(-a, -b);
  const Wide<T> sum = addExactly(keepRounded(a), keepRounded(b));
  return redirect<way>(sum.high, compare(sum.low, T(0)));
}
template <Towards way, class T> T multiply(T a, T b) {
  const T nearest = keepRounded(a * b);
  return redirect<way>(nearest, compareProduct(a, b, nearest));
}
template <Towards way, class T> T divide(T a, T b) {
  const T nearest = a / keepRounded(b);
  return redirect<way>(nearest, compareProduct(nearest, b, a) * (b < 0 ? 1 : -1));
}
template <Towards way, class T> T takeRoot(T x) {
  const T nearest = sqrt(x);
  return redirect<way>(nearest, x > 0 ? -compareProduct(nearest, nearest, x) : 0);
}

// The sign of a * b + c - nearest. It compares the product with nearest - c, held in two parts.
template <class T> int compareMultiplyAdd(T a, T b, T c, T nearest) {
  if (!(fabs(nearest) < infinity<T>))
    return fabs(c) < infinity<T> ? compareProduct(a, b, nearest) : 0;
  const T half = fabs(nearest - c) < infinity<T> ? 1 : T(0.5);
  const Wide<T> rest = addExactly(nearest * half, -c * half);
  if (rest.low == 0)
    return compareProduct(a * half, b, rest.high);
  // Tiny numbers are scaled up, so that underflow cannot make a tie.
  constexpr T up = 16 / epsilon<T> / epsilon<T>, tiny = isDouble<T> ? 0x1p-900 : 0x1p-70;
  const T scale = fabs(rest.high) < tiny ? up : 1;
  return compare(fma(a * half * scale, b, -rest.high * scale), rest.low * scale);
}
template <Towards way, class T> T multiplyAdd(T a, T b, T c) {
  if constexpr (way == Towards::Down)
    return -multiplyAdd<Towards::Up>(-a, b, -c);
  // The fma of rusticl gives a sum of zeros the wrong sign.
  const T nearest = a == 0 || b == 0 ? keepRounded(a * b) + c : fma(a, b, c);
  return redirect<way>(nearest, compareMultiplyAdd(a, b, keepRounded(c), nearest));
}

template <Towards way, class To, class From> To convertInteger(From x) {
  const To nearest = x;
  // Halves are compared, since the whole may have been rounded out of From's range.
  const From half = nearest / 2;
  const int side = x >> 1 == half ? x & 1 : compare(x >> 1, half);
  return fabs(nearest) < 2 / epsilon<To> ? nearest : redirect<way>(nearest, side);
}
template <Towards way> float narrow(double x) {
  const float nearest = x;
  return redirect<way>(nearest, compare<double>(x, nearest));
}

// A GPU clamps where C++ leaves the result undefined.
template <class To, class From> To saturate(From x, To lowest, To highest) {
  // A NaN gives the top bit if either type has 64 bits.
  const To ofNan = sizeof(To) == 8 || sizeof(From) == 8 ? (To)(1ULL << (8 * sizeof(To) - 1)) : 0;
  return x >= (From)highest ? highest : x <= (From)lowest ? lowest : x == x ? (To)x : ofNan;
}

} // namespace __se

// These are templates so that a source pays to compile only those that it calls.
#define __SE_DIRECTED(Result, name, parameters, ...)                                               \
  __SE_YIELDING Result name##_rz parameters {                                                      \
    constexpr auto way = __se::Towards::Zero;                                                      \
    return __se::__VA_ARGS__;                                                                      \
  }                                                                                                \
  __SE_YIELDING Result name##_ru parameters {                                                      \
    constexpr auto way = __se::Towards::Up;                                                        \
    return __se::__VA_ARGS__;                                                                      \
  }                                                                                                \
  __SE_YIELDING Result name##_rd parameters {                                                      \
    constexpr auto way = __se::Towards::Down;                                                      \
    return __se::__VA_ARGS__;                                                                      \
  }

#define __SE_ARITHMETIC(prefix, T)                                                                 \
  __SE_YIELDING T prefix##add_rn(T a, T b) { return __se::keepRounded(a) + __se::keepRounded(b); } \
  __SE_YIELDING T prefix##sub_rn(T a, T b) { return __se::keepRounded(a) - __se::keepRounded(b); } \
  __SE_YIELDING T prefix##mul_rn(T a, T b) { return __se::keepRounded(a * b); }                    \
  __SE_YIELDING T prefix##div_rn(T a, T b) { return a / __se::keepRounded(b); }                    \
  __SE_YIELDING T prefix##rcp_rn(T x) { return 1 / x; }                                            \
  __SE_YIELDING T prefix##sqrt_rn(T x) { return sqrt(x); }                                         \
  __SE_DIRECTED(T, prefix##add, (T a, T b), add<way>(a, b))                                        \
  __SE_DIRECTED(T, prefix##sub, (T a, T b), add<way>(a, -b))                                       \
  __SE_DIRECTED(T, prefix##mul, (T a, T b), multiply<way>(a, b))                                   \
  __SE_DIRECTED(T, prefix##div, (T a, T b), divide<way>(a, b))                                     \
  __SE_DIRECTED(T, prefix##rcp, (T x), divide<way>(T(1), x))                                       \
  __SE_DIRECTED(T, prefix##sqrt, (T x), takeRoot<way>(x))
__SE_ARITHMETIC(__f, float)
__SE_ARITHMETIC(__d, double)

#define __SE_FUSED(name, T)                                                                        \
  __SE_YIELDING T name##_rn(T a, T b, T c) { return fma(a, b, c); }                                \
  __SE_DIRECTED(T, name, (T a, T b, T c), multiplyAdd<way>(a, b, c))
__SE_FUSED(__fmaf, float)
__SE_FUSED(__fmaf_ieee, float)
__SE_FUSED(__fma, double)

inline float __frsqrt_rn(float x) {
  const float guess = 1 / sqrtf(x), error = __se::getRsqrtError({x}, guess);
  return error == error ? fmaf(guess, error, guess) : guess;
}

#define __SE_TO_INTEGER(name, From, To, lowest, highest)                                           \
  __SE_YIELDING To name##_rn(From x) { return __se::saturate<To>(rint(x), lowest, highest); }      \
  __SE_YIELDING To name##_rz(From x) { return __se::saturate<To>(x, lowest, highest); }            \
  __SE_YIELDING To name##_ru(From x) { return __se::saturate<To>(ceil(x), lowest, highest); }      \
  __SE_YIELDING To name##_rd(From x) { return __se::saturate<To>(floor(x), lowest, highest); }
#define __SE_CONVERSIONS(tag, T, lowest, highest)                                                  \
  __SE_TO_INTEGER(__float2##tag, float, T, lowest, highest)                                        \
  __SE_TO_INTEGER(__double2##tag, double, T, lowest, highest)                                      \
  __SE_YIELDING float __##tag##2float_rn(T x) { return x; }                                        \
  __SE_YIELDING double __##tag##2double_rn(T x) { return x; }                                      \
  __SE_DIRECTED(float, __##tag##2float, (T x), convertInteger<way, float>(x))
__SE_CONVERSIONS(int, int, INT_MIN, INT_MAX)
__SE_CONVERSIONS(uint, unsigned, 0, UINT_MAX)
__SE_CONVERSIONS(ll, long long, LLONG_MIN, LLONG_MAX)
__SE_CONVERSIONS(ull, unsigned long long, 0, ULLONG_MAX)
__SE_DIRECTED(double, __ll2double, (long long x), convertInteger<way, double>(x))
__SE_DIRECTED(double, __ull2double, (unsigned long long x), convertInteger<way, double>(x))
inline float __double2float_rn(double x) { return x; }
__SE_DIRECTED(float, __double2float, (double x), narrow<way>(x))
