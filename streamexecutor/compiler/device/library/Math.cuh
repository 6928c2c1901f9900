// CUDA's additions to the C math library, but for those of ErrorFunctions.cuh and Bessel.cuh.
#pragma once

#include "Precision.cuh"

#define __SE_MIN_MAX(Result, A, B)                                                                 \
  __SE_YIELDING constexpr Result min(A a, B b) { return (Result)a < (Result)b ? a : b; }           \
  __SE_YIELDING constexpr Result max(A a, B b) { return (Result)a > (Result)b ? a : b; }
#define __SE_INTEGER_MIN_MAX(T)                                                                    \
  __SE_MIN_MAX(T, T, T)                                                                            \
  __SE_MIN_MAX(unsigned T, unsigned T, unsigned T)                                                 \
  __SE_MIN_MAX(unsigned T, T, unsigned T)                                                          \
  __SE_MIN_MAX(unsigned T, unsigned T, T)
#define __SE_REAL_MIN_MAX(Result, A, B)                                                            \
  __SE_YIELDING Result min(A a, B b) { return __se::getLesser<Result>(a, b); }                     \
  __SE_YIELDING Result max(A a, B b) { return __se::getGreater<Result>(a, b); }
__SE_INTEGER_MIN_MAX(int)
__SE_INTEGER_MIN_MAX(long)
__SE_INTEGER_MIN_MAX(long long)
__SE_REAL_MIN_MAX(float, float, float)
__SE_REAL_MIN_MAX(double, double, double)
__SE_REAL_MIN_MAX(double, float, double)
__SE_REAL_MIN_MAX(double, double, float)

inline namespace __se_cuda {
inline unsigned umin(unsigned a, unsigned b) { return min(a, b); }
inline unsigned umax(unsigned a, unsigned b) { return max(a, b); }
inline long long llmin(long long a, long long b) { return min(a, b); }
inline long long llmax(long long a, long long b) { return max(a, b); }
inline unsigned long long ullmin(unsigned long long a, unsigned long long b) { return min(a, b); }
inline unsigned long long ullmax(unsigned long long a, unsigned long long b) { return max(a, b); }
inline double fdivide(double a, double b) { return a / b; }
inline float fdividef(float a, float b) { return a / b; }
} // namespace __se_cuda

namespace __se {

// The OpenCL back end knows this one by name.
template <class T> T invertRoot(T x) { return 1 / sqrt(x); }

template <class T> T invertCubeRoot(T x) {
  const T y = 1 / cbrt(x);
  const Wide<T> one = Wide<T>::product(x, y) * Wide<T>{y} * Wide<T>{y};
  const T error = (1 - one.high) - one.low;
  return error == error ? fma(y, error / 3, y) : y;
}

// The sine of pi * x + quarters * pi / 2. The reduction is exact, and the rest is Taylor's series.
template <class T> T sinOfTurns(T x, int quarters) {
  const T turn = x - 2 * rint(x / 2), nearest = rint(2 * turn);
  const Wide<T> angle = pi<T> * Wide<T>{turn - nearest / 2};
  const T square = angle.high * angle.high;
  T sine = 1, cosine = 1;
  __SE_UNROLL
  for (int k = isDouble<T> ? 18 : 10; k > 2; k -= 2) {
    sine = 1 - square * (T(1) / T(k * (k + 1))) * sine;
    cosine = 1 - square * (T(1) / T(k * (k - 1))) * cosine;
  }
  sine = angle.high + (angle.low - angle.high * square * (T(1) / 6) * sine);
  cosine = fma(-square / 2, cosine, T(1));
  quarters += nearest == nearest ? (int)nearest : 0;
  const T size = quarters & 1 ? cosine : sine;
  return quarters & 2 ? -size : size;
}
// The zeros' signs are spelled out, since some drivers would lose them in arithmetic.
template <class T> T sinOfHalfTurns(T x) {
  return x == rint(x) && fabs(x) < infinity<T> ? copysign(T(0), x) : sinOfTurns(x, 0);
}
template <class T> T cosOfHalfTurns(T x) {
  return fabs(x - rint(x)) == T(0.5) ? 0 : sinOfTurns(x, 1);
}

// A vector's length, or its inverse, with no overflow or underflow on the way.
template <bool inverts, class T> T getLength(int count, const T *parts) {
  constexpr T large = isDouble<T> ? 0x1p400 : 0x1p45, far = isDouble<T> ? 0x1p700 : 0x1p100;
  T largest = 0;
  for (int i = 0; i < count; ++i)
    largest = fabs(parts[i]) > largest ? fabs(parts[i]) : largest;
  if (largest == infinity<T>) // Even beside a NaN.
    return inverts ? 0 : largest;
  const T scale = largest > large ? 1 / far : largest < 1 / large ? far : 1;
  Wide<T> sum{0};
  for (int i = 0; i < count; ++i)
    sum = sum + Wide<T>::product(parts[i] * scale, parts[i] * scale);
  if (sum.high == 0)
    return inverts ? infinity<T> : 0;
  const T root = sqrt(sum.high), inverse = 1 / root;
  if (inverts)
    return fma(inverse, getRsqrtError(sum, inverse), inverse) * scale;
  return fma(fma(-root, root, sum.high) + sum.low, inverse / 2, root) / scale;
}
template <bool inverts, class T, class... Others> T getLengthOf(T first, Others... others) {
  const T parts[] = {first, others...};
  return getLength<inverts>(1 + sizeof...(others), parts);
}

} // namespace __se

// Recent C libraries declare these too, and theirs cannot be defined again.
#if defined(__SE_SYSTEM_HEADERS) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 241
#define rsqrt __se_rsqrt
#define rsqrtf __se_rsqrtf
#define sinpi __se_sinpi
#define sinpif __se_sinpif
#define cospi __se_cospi
#define cospif __se_cospif
#endif

__SE_REAL_FORMS(rsqrt, rsqrtf, __se::invertRoot)
__SE_REAL_FORMS(rcbrt, rcbrtf, __se::invertCubeRoot)
__SE_REAL_FORMS(sinpi, sinpif, __se::sinOfHalfTurns)
__SE_REAL_FORMS(cospi, cospif, __se::cosOfHalfTurns)

#define __SE_NORMS(T, f)                                                                           \
  inline void sincospi##f(T x, T *sine, T *cosine) { *sine = sinpi(x), *cosine = cospi(x); }       \
  inline T norm##f(int count, const T *parts) { return __se::getLength<false>(count, parts); }     \
  inline T rnorm##f(int count, const T *parts) { return __se::getLength<true>(count, parts); }     \
  inline T rhypot##f(T a, T b) { return __se::getLengthOf<true>(a, b); }                           \
  inline T norm3d##f(T a, T b, T c) { return __se::getLengthOf<false>(a, b, c); }                  \
  inline T rnorm3d##f(T a, T b, T c) { return __se::getLengthOf<true>(a, b, c); }                  \
  inline T norm4d##f(T a, T b, T c, T d) { return __se::getLengthOf<false>(a, b, c, d); }          \
  inline T rnorm4d##f(T a, T b, T c, T d) { return __se::getLengthOf<true>(a, b, c, d); }
inline namespace __se_cuda {
__SE_NORMS(double, )
__SE_NORMS(float, f)
} // namespace __se_cuda
__SE_YIELDING void sincospi(float x, float *sine, float *cosine) { sincospif(x, sine, cosine); }

#ifdef __SE_SYSTEM_HEADERS
__SE_YIELDING void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
__SE_YIELDING float exp10(float x) { return exp10f(x); }
#endif

// A GPU multiplies by 1 / b, and takes that for zero where it would be subnormal.
inline float __fdividef(float a, float b) { return a / (fabsf(b) > 0x1p126f ? b * INFINITY : b); }
inline float __saturatef(float x) { return x > 1 ? 1 : x > 0 ? x : 0; }

// A back end may put something quicker in the place of these.
#define __SE_FAST(name)                                                                            \
  inline float __se_fast_##name(float x) { return name##f(x); }
// clang-format off
__SE_FAST(cos) __SE_FAST(exp) __SE_FAST(exp10) __SE_FAST(log) __SE_FAST(log10) __SE_FAST(log2)
__SE_FAST(sin) __SE_FAST(tan)
inline void __se_fast_sincos(float x, float *sine, float *cosine) {
  *sine = __se_fast_sin(x), *cosine = __se_fast_cos(x);
}
// clang-format on
// As CUDA defines it, so a negative x gives a NaN, and so do 0 to the 0 and 1 to an infinity.
inline float __se_quick_pow(float x, float y) { return exp2f(y * __se_fast_log2(x)); }

// Macros, because the C library declares these names for itself.
#define __cosf __se_fast_cos
#define __exp10f __se_fast_exp10
#define __expf __se_fast_exp
#define __log10f __se_fast_log10
#define __log2f __se_fast_log2
#define __logf __se_fast_log
#define __powf __se_quick_pow
#define __sincosf __se_fast_sincos
#define __sinf __se_fast_sin
#define __tanf __se_fast_tan
#define __tanhf tanhf

// The C library's own names for its tests, which CUDA has too.
#define __SE_TEST(name, T, test)                                                                   \
  extern "C" inline int name(T x) noexcept { return __builtin_##test(x) != 0; }
// clang-format off
__SE_TEST(__finite, double, isfinite) __SE_TEST(__finitef, float, isfinite)
__SE_TEST(__isinf, double, isinf) __SE_TEST(__isinff, float, isinf)
__SE_TEST(__isnan, double, isnan) __SE_TEST(__isnanf, float, isnan)
__SE_TEST(__signbit, double, signbit) __SE_TEST(__signbitf, float, signbit)
    // clang-format on
