// The part of the C library that device code has without an #include.
#pragma once

#include <float.h>
#include <limits.h>
#include <stddef.h>
#include <stdint.h>

#define __SE_INLINE inline __attribute__((always_inline))

// NVRTC lets a source define any of CUDA's functions for itself. An overloaded one gives way by
// being a template. The others must be plain functions, since a source may pass them to its
// templates. They are in the namespace __se_cuda, and se-compile prefers a source's own __device__
// function.
#define __SE_YIELDING template <int = 0>
// For a function that is only declared. A call that a kernel can reach is an error.
#define __SE_REFUSED(what) __attribute__((error(what)))

typedef unsigned int uint;
typedef unsigned short ushort;

namespace __se {
// As on a GPU, a NaN loses to a number, and -0 is less than 0. se-compile's back ends see to that.
// For other compilers it is written out, since a call would keep a loop from being vectorised.
#ifdef __SE_COMPILER
template <class T> T getLesser(T a, T b) { return __builtin_elementwise_min(a, b); }
template <class T> T getGreater(T a, T b) { return __builtin_elementwise_max(a, b); }
#else
template <class T> T getLesser(T a, T b) {
  return (a < b) | (b != b) | ((a == b) & (__builtin_copysignf(1, a) < 0)) ? a : b;
}
template <class T> T getGreater(T a, T b) { return -getLesser(-a, -b); }
#endif
} // namespace __se

#ifdef __SE_SYSTEM_HEADERS
// The source includes headers that would clash with the declarations below. The real ones take
// several times as long to compile as a typical kernel does.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#else

#define INFINITY (__builtin_inff())
#define NAN (__builtin_nanf(""))
#define HUGE_VAL (__builtin_huge_val())
#define HUGE_VALF (__builtin_huge_valf())
#include <MathMacros.cuh>

inline namespace __se_cuda {
extern "C" {
int printf(const char *, ...);
void *malloc(size_t) noexcept;
void free(void *) noexcept;
void *memcpy(void *, const void *, size_t) noexcept;
void *memset(void *, int, size_t) noexcept;
double nan(const char *) noexcept;
float nanf(const char *) noexcept;
}
} // namespace __se_cuda

// Each gives the C functions for double and float, and C++'s overloads. In the parameters, Real
// stands for the floating-point type.
#define __SE_C_MATH(Result, name, parameters, arguments)                                           \
  namespace __se_double {                                                                          \
  extern "C" Result name parameters noexcept;                                                      \
  }                                                                                                \
  namespace __se_float {                                                                           \
  extern "C" Result name##f parameters noexcept;                                                   \
  __SE_YIELDING Result name parameters { return name##f arguments; }                               \
  }                                                                                                \
  using __se_double::name, __se_float::name, __se_float::name##f;
#define __SE_UNARY(Result, name) __SE_C_MATH(Result, name, (Real x), (x))
#define __SE_BINARY(name) __SE_C_MATH(Real, name, (Real a, Real b), (a, b))

namespace __se_double {
using Real = double;
}
namespace __se_float {
using Real = float;
}

// clang-format off
__SE_UNARY(Real, acos) __SE_UNARY(Real, acosh) __SE_UNARY(Real, asin) __SE_UNARY(Real, asinh)
__SE_UNARY(Real, atan) __SE_UNARY(Real, atanh) __SE_UNARY(Real, cbrt) __SE_UNARY(Real, ceil)
__SE_UNARY(Real, cos) __SE_UNARY(Real, cosh) __SE_UNARY(Real, erf) __SE_UNARY(Real, erfc)
__SE_UNARY(Real, exp) __SE_UNARY(Real, exp10) __SE_UNARY(Real, exp2) __SE_UNARY(Real, expm1)
__SE_UNARY(Real, fabs) __SE_UNARY(Real, floor) __SE_UNARY(Real, lgamma) __SE_UNARY(Real, log)
__SE_UNARY(Real, log10) __SE_UNARY(Real, log1p) __SE_UNARY(Real, log2) __SE_UNARY(Real, logb)
__SE_UNARY(Real, nearbyint) __SE_UNARY(Real, rint) __SE_UNARY(Real, round) __SE_UNARY(Real, sin)
__SE_UNARY(Real, sinh) __SE_UNARY(Real, sqrt) __SE_UNARY(Real, tan) __SE_UNARY(Real, tanh)
__SE_UNARY(Real, tgamma) __SE_UNARY(Real, trunc) __SE_UNARY(int, ilogb) __SE_UNARY(long, lrint)
__SE_UNARY(long, lround) __SE_UNARY(long long, llrint) __SE_UNARY(long long, llround)
__SE_BINARY(atan2) __SE_BINARY(copysign) __SE_BINARY(fdim) __SE_BINARY(fmod) __SE_BINARY(hypot)
__SE_BINARY(nextafter) __SE_BINARY(pow) __SE_BINARY(remainder)
__SE_C_MATH(Real, fma, (Real a, Real b, Real c), (a, b, c))
__SE_C_MATH(Real, frexp, (Real x, int *exponent), (x, exponent))
__SE_C_MATH(Real, ldexp, (Real x, int exponent), (x, exponent))
__SE_C_MATH(Real, scalbn, (Real x, int exponent), (x, exponent))
__SE_C_MATH(Real, scalbln, (Real x, long exponent), (x, exponent))
__SE_C_MATH(Real, modf, (Real x, Real *whole), (x, whole))
__SE_C_MATH(Real, remquo, (Real a, Real b, int *quotient), (a, b, quotient))
__SE_C_MATH(void, sincos, (Real x, Real *sine, Real *cosine), (x, sine, cosine))

// clang-format on

#define __SE_EXTREME(name, better)                                                                 \
  __SE_YIELDING double name(double a, double b) { return __se::better(a, b); }                     \
  __SE_YIELDING float name(float a, float b) { return __se::better(a, b); }                        \
  inline float name##f(float a, float b) { return __se::better(a, b); }
#define __SE_CLASSIFY(name)                                                                        \
  __SE_YIELDING bool name(float x) { return __builtin_##name(x); }                                 \
  __SE_YIELDING bool name(double x) { return __builtin_##name(x); }

                                                            inline namespace __se_cuda{
                                                                __SE_EXTREME(fmin, getLesser)
                                                                    __SE_EXTREME(fmax, getGreater)}
// namespace __se_cuda
__SE_CLASSIFY(isfinite) __SE_CLASSIFY(isinf) __SE_CLASSIFY(isnan) __SE_CLASSIFY(signbit)

    __SE_YIELDING float pow(float x, int n) {
  return powf(x, (float)n);
}
__SE_YIELDING float abs(float x) { return __builtin_fabsf(x); }
__SE_YIELDING double abs(double x) { return __builtin_fabs(x); }
__SE_YIELDING int abs(int x) { return x < 0 ? 0U - x : x; }
__SE_YIELDING long abs(long x) { return x < 0 ? 0UL - x : x; }
__SE_YIELDING long long abs(long long x) { return x < 0 ? 0ULL - x : x; }
inline long labs(long x) { return abs(x); }
inline long long llabs(long long x) { return abs(x); }

#include <MathOverloads.cuh>

#endif
