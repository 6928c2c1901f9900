// What the math functions are built from. Each is written once for float and double, and the float
// form uses no double, since some OpenCL devices have none.
#pragma once

#include "Library.cuh"

// For a loop whose terms are constants once it is unrolled.
#ifdef __clang__
#define __SE_UNROLL _Pragma("unroll")
#else
#define __SE_UNROLL
#endif

// Gives the template `body` CUDA's three names: for double, for float, and C++'s overload.
#define __SE_REAL_FORMS(name, floatName, body)                                                     \
  __SE_YIELDING double name(double x) { return body(x); }                                          \
  __SE_YIELDING float name(float x) { return body(x); }                                            \
  inline namespace __se_cuda {                                                                     \
  inline float floatName(float x) { return body(x); }                                              \
  }

namespace __se {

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

inline int32_t toBits(float x) { return __builtin_bit_cast(int32_t, x); }
inline int64_t toBits(double x) { return __builtin_bit_cast(int64_t, x); }

template <class T> constexpr bool isDouble = sizeof(T) == 8;
template <class T> constexpr T epsilon = isDouble<T> ? DBL_EPSILON : FLT_EPSILON;
template <class T> constexpr T infinity = __builtin_inff();
template <class T> constexpr T notANumber = __builtin_nanf("");

// The sum of two numbers, which has twice the digits of one. It does not survive an overflow.
template <class T> struct Wide {
  T high, low = 0;

  static Wide sum(T a, T b) {
    const T high = a + b, part = high - a;
    return {high, (a - (high - part)) + (b - part)};
  }
  static Wide product(T a, T b) {
    const T high = keepRounded(a * b);
    return {high, fma(a, b, -high)};
  }
  static constexpr Wide constant(double high, double low) {
    return {T(high), T(high - T(high) + low)};
  }

  Wide operator-() const { return {-high, -low}; }
  Wide operator+(Wide other) const {
    const Wide first = sum(high, other.high);
    return sum(first.high, first.low + (low + other.low));
  }
  Wide operator-(Wide other) const { return *this + -other; }
  Wide operator*(Wide other) const {
    const Wide first = product(high, other.high);
    return join(first.high, first.low + (high * other.low + low * other.high));
  }
  Wide operator/(Wide other) const {
    const T first = high / other.high;
    return join(first, (fma(-first, other.high, high) + (low - first * other.low)) / other.high);
  }

private:
  static Wide join(T large, T small) {
    const T high = large + small;
    return {high, small - (high - large)};
  }
};

template <class T> constexpr Wide<T> pi = Wide<T>::constant(M_PI, 1.2246467991473532e-16);

// What 1 / sqrt(x) is more than `guess`, relatively, if the guess is within a few ulps.
template <class T> T getRsqrtError(Wide<T> x, T guess) {
  const Wide<T> root = Wide<T>::product(x.high, guess);
  const T error = fma(-root.high, guess, T(1)) - (root.low + x.low * guess) * guess;
  return fma(error, error * T(0.375), error / 2);
}

} // namespace __se
