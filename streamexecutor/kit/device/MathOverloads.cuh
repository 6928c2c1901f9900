// The math functions for integers, and for a mix of types, which nvcc has from the C++ library and
// NVRTC lacks. A float and an integer give a float, as they do with NVRTC. Each overload takes a
// pack, so any template of the source's own is a better match.
#ifndef __SE_MATH_OVERLOADS
#define __SE_MATH_OVERLOADS
#if __cplusplus >= 201703L

namespace __se {
template <bool> struct OnlyIf {};
template <> struct OnlyIf<true> {
  float operator()(float) const;
  template <class Other> double operator()(Other) const;
};
// The type in which a function of these numbers is computed.
template <class... T> using Common = decltype(OnlyIf<!(__is_class(T) || ...)>()((T() * ... * 1)));
} // namespace __se

#define __SE_FOR_ANY_NUMBERS(name)                                                                 \
  template <class... T, class Real = __se::Common<T...>>                                           \
  auto name(T... x)->decltype(name(Real(x)...)) {                                                  \
    return name(Real(x)...);                                                                       \
  }
// For a function whose other parameters are not reals.
#define __SE_FOR_AN_INTEGER(name)                                                                  \
  template <class T, class... Rest, class = __se::Common<T>, class = decltype(T() % 1)>            \
  double name(T x, Rest... rest) {                                                                 \
    return name(double(x), rest...);                                                               \
  }

// clang-format off
#define __SE_EACH(a, b, c, d, e, f)                                                                \
  __SE_FOR_ANY_NUMBERS(a) __SE_FOR_ANY_NUMBERS(b) __SE_FOR_ANY_NUMBERS(c)                          \
  __SE_FOR_ANY_NUMBERS(d) __SE_FOR_ANY_NUMBERS(e) __SE_FOR_ANY_NUMBERS(f)
__SE_EACH(acos, acosh, asin, asinh, atan, atan2)
__SE_EACH(atanh, cbrt, ceil, copysign, cos, cosh)
__SE_EACH(erf, erfc, exp, exp10, exp2, expm1)
__SE_EACH(fabs, fdim, floor, fma, fmax, fmin)
__SE_EACH(fmod, hypot, ilogb, isfinite, isinf, isnan)
__SE_EACH(lgamma, llrint, llround, log, log10, log1p)
__SE_EACH(log2, logb, lrint, lround, nearbyint, nextafter)
__SE_EACH(pow, remainder, rint, round, signbit, sin)
__SE_EACH(sinh, sqrt, tan, tanh, tgamma, trunc)
__SE_FOR_AN_INTEGER(frexp) __SE_FOR_AN_INTEGER(ldexp)
__SE_FOR_AN_INTEGER(scalbln) __SE_FOR_AN_INTEGER(scalbn)
    // clang-format on

    template <class A, class B, class... Rest, class Real = __se::Common<A, B>>
    Real remquo(A a, B b, Rest *...quotient) {
  return remquo(Real(a), Real(b), quotient...);
}

#endif
#endif
