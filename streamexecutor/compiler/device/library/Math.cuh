// CUDA's additions to the C math library.
#pragma once

#include "Library.cuh"

#define __SE_MIN_MAX(Result, A, B)                                                                 \
  constexpr Result min(A a, B b) { return (Result)a < (Result)b ? a : b; }                         \
  constexpr Result max(A a, B b) { return (Result)a > (Result)b ? a : b; }
#define __SE_INTEGER_MIN_MAX(T)                                                                    \
  __SE_MIN_MAX(T, T, T)                                                                            \
  __SE_MIN_MAX(unsigned T, unsigned T, unsigned T)                                                 \
  __SE_MIN_MAX(unsigned T, T, unsigned T)                                                          \
  __SE_MIN_MAX(unsigned T, unsigned T, T)
#define __SE_REAL_MIN_MAX(Result, A, B)                                                            \
  inline Result min(A a, B b) { return (a < b) | (b != b) ? a : b; }                               \
  inline Result max(A a, B b) { return (a > b) | (b != b) ? a : b; }
__SE_INTEGER_MIN_MAX(int)
__SE_INTEGER_MIN_MAX(long)
__SE_INTEGER_MIN_MAX(long long)
__SE_REAL_MIN_MAX(float, float, float)
__SE_REAL_MIN_MAX(double, double, double)
__SE_REAL_MIN_MAX(double, float, double)
__SE_REAL_MIN_MAX(double, double, float)
inline unsigned umin(unsigned a, unsigned b) { return min(a, b); }
inline unsigned umax(unsigned a, unsigned b) { return max(a, b); }
inline long long llmin(long long a, long long b) { return min(a, b); }
inline long long llmax(long long a, long long b) { return max(a, b); }
inline unsigned long long ullmin(unsigned long long a, unsigned long long b) { return min(a, b); }
inline unsigned long long ullmax(unsigned long long a, unsigned long long b) { return max(a, b); }

// Recent C libraries declare these too.
#define rsqrt __se_rsqrt
#define rsqrtf __se_rsqrtf
#define sinpi __se_sinpi
#define sinpif __se_sinpif
#define cospi __se_cospi
#define cospif __se_cospif

inline double rsqrt(double x) { return 1 / sqrt(x); }
inline float rsqrt(float x) { return 1 / sqrtf(x); }
inline float rsqrtf(float x) { return rsqrt(x); }
inline double rcbrt(double x) { return 1 / cbrt(x); }

// The reductions are exact, so whole and half turns give exact results.
inline double sinpi(double x) {
  const double turn = remainder(x, 2.0);
  return sin(M_PI * (fabs(turn) > 0.5 ? copysign(1.0, turn) - turn : turn));
}
inline double cospi(double x) { return sin(M_PI * (0.5 - fabs(remainder(x, 2.0)))); }

// Newton's method on log erfc, which is concave, so it closes in from one side.
inline double erfcinv(double y) {
  const double tail = y > 1 ? 2 - y : y;
  if (!(tail > 0))
    return tail == 0 ? copysign(HUGE_VAL, 1 - y) : NAN;
  double x = sqrt(-log(tail));
  for (int step = 0; step < 8; ++step)
    x += log(erfc(x) / tail) * erfc(x) / (M_2_SQRTPI * exp(-x * x));
  return y > 1 ? -x : x;
}
inline double erfinv(double y) {
  if (!(fabs(y) < 0.5))
    return copysign(erfcinv(1 - fabs(y)), y);
  double x = y;
  for (int step = 0; step < 5; ++step)
    x -= (erf(x) - y) / (M_2_SQRTPI * exp(-x * x));
  return x;
}
inline double normcdf(double x) { return erfc(-x * M_SQRT1_2) / 2; }
inline double normcdfinv(double p) { return -M_SQRT2 * erfcinv(2 * p); }

#define __SE_FLOAT_FORMS(name, floatName)                                                          \
  inline float floatName(float x) { return (float)name((double)x); }                               \
  inline float name(float x) { return floatName(x); }
__SE_FLOAT_FORMS(rcbrt, rcbrtf)
__SE_FLOAT_FORMS(sinpi, sinpif)
__SE_FLOAT_FORMS(cospi, cospif)
__SE_FLOAT_FORMS(erfinv, erfinvf)
__SE_FLOAT_FORMS(erfcinv, erfcinvf)
__SE_FLOAT_FORMS(normcdf, normcdff)
__SE_FLOAT_FORMS(normcdfinv, normcdfinvf)

#define __SE_NORMS(T, f)                                                                           \
  inline void sincospi##f(T x, T *sine, T *cosine) { *sine = sinpi(x), *cosine = cospi(x); }       \
  inline T rhypot##f(T a, T b) { return 1 / hypot(a, b); }                                         \
  inline T norm3d##f(T a, T b, T c) { return hypot(hypot(a, b), c); }                              \
  inline T rnorm3d##f(T a, T b, T c) { return 1 / norm3d##f(a, b, c); }                            \
  inline T norm4d##f(T a, T b, T c, T d) { return hypot(hypot(a, b), hypot(c, d)); }               \
  inline T rnorm4d##f(T a, T b, T c, T d) { return 1 / norm4d##f(a, b, c, d); }
__SE_NORMS(double, )
__SE_NORMS(float, f)

#ifdef __SE_SYSTEM_HEADERS
inline void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
inline float exp10(float x) { return exp10f(x); }
#endif

inline float fdividef(float a, float b) { return a / b; }
inline float __fdividef(float a, float b) { return a / b; }
inline float __saturatef(float x) { return x > 1 ? 1 : x > 0 ? x : 0; }

// A back end may put something quicker in the place of these.
#define __SE_FAST(name)                                                                            \
  inline float __se_fast_##name(float x) { return name##f(x); }
// clang-format off
__SE_FAST(cos) __SE_FAST(exp) __SE_FAST(exp10) __SE_FAST(log) __SE_FAST(log10) __SE_FAST(log2)
__SE_FAST(sin) __SE_FAST(tan)
inline float __se_fast_pow(float x, float y) { return powf(x, y); }
// clang-format on
inline void __se_fast_sincos(float x, float *sine, float *cosine) {
  *sine = __se_fast_sin(x), *cosine = __se_fast_cos(x);
}

// Macros, because the C library declares these names for itself.
#define __cosf __se_fast_cos
#define __exp10f __se_fast_exp10
#define __expf __se_fast_exp
#define __log10f __se_fast_log10
#define __log2f __se_fast_log2
#define __logf __se_fast_log
#define __powf __se_fast_pow
#define __sincosf __se_fast_sincos
#define __sinf __se_fast_sin
#define __tanf __se_fast_tan
#define __tanhf tanhf
