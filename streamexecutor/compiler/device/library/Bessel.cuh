// Bessel functions, which OpenCL lacks. Near the origin they are their power series, summed in
// twice the precision since the terms cancel. Further out they are Hankel's asymptotic series.
#pragma once

#include "Precision.cuh"

namespace __se {

// From here on, the asymptotic series reaches full precision.
template <class T> constexpr T besselFar = isDouble<T> ? 20 : 9;

template <class T> Wide<T> getWideLog(T x) {
  constexpr Wide<T> logOfTwo = Wide<T>::constant(M_LN2, 2.3190468138462996e-17);
  int exponent;
  T fraction = frexp(x, &exponent);
  if (fraction < T(M_SQRT1_2))
    fraction *= 2, --exponent;
  const Wide<T> ratio = Wide<T>{fraction - 1} / Wide<T>::sum(fraction, 1), square = ratio * ratio;
  Wide<T> series{0};
  for (int k = isDouble<T> ? 37 : 17; k > 0; k -= 2)
    series = series * square + Wide<T>{2} / Wide<T>{T(k)};
  return ratio * series + logOfTwo * Wide<T>{T(exponent)};
}

enum class Bessel { J, Y, I };

// Here and below, `order` is 0 or 1 and x is not negative.
template <Bessel kind, class T> T sumBesselSeries(int order, T x) {
  using W = Wide<T>;
  const W step = W::product(x / 2, kind == Bessel::I ? x / 2 : -x / 2);
  // Y weights each term with two harmonic numbers.
  W term{1}, sum{1}, weight{T(order)}, weighted = weight;
  for (int k = 1; fabs(term.high) > 256 * epsilon<T> * epsilon<T>; ++k) {
    const W divisor{T(k * (k + order))};
    term = term * step / divisor;
    sum = sum + term;
    if constexpr (kind == Bessel::Y) {
      weight = weight + W{T(2 * k + order)} / divisor;
      weighted = weighted + weight * term;
    }
  }
  if constexpr (kind == Bessel::Y) {
    constexpr W eulerLessLogOfTwo = W::constant(-0.11593151565841245, -3.7780767526472776e-19);
    if (x == 0 || (order == 1 && x < epsilon<T>))
      return -T(M_2_PI) / fabs(x);
    sum = (getWideLog(x) + eulerLessLogOfTwo) * sum * W{2} - weighted;
    return ((order == 0 ? sum : sum * W{x / 2} - W{2} / W{x}) / pi<T>).high;
  }
  return order == 0 ? sum.high : fma(sum.high, x / 2, sum.low * x / 2);
}

template <Bessel kind, class T> T sumHankelSeries(int order, T x) {
  if (x == infinity<T>)
    return kind == Bessel::I ? x : 0;
  // J and Y take the even and the odd terms apart, with alternating signs.
  constexpr T sign = kind == Bessel::I ? 1 : -1;
  const auto getRatio = [&](int k) {
    return T(4 * order - (2 * k - 1) * (2 * k - 1)) / T(8 * k) / x;
  };
  T even = 1, odd = 1;
  for (int k = isDouble<T> ? 30 : 14; k > 0; k -= 2) {
    even = 1 + sign * getRatio(k - 1) * getRatio(k) * even;
    odd = 1 + sign * getRatio(k) * getRatio(k + 1) * odd;
  }
  odd *= getRatio(1);
  if constexpr (kind == Bessel::I) {
    const T half = exp(x / 2); // The whole would overflow before the result does.
    return half * ((even - odd) * T(M_2_SQRTPI * M_SQRT1_2 / 2) / sqrt(x)) * half;
  }
  // The cosine and sine of x - pi / 4, times the root of 2. A higher order, or Y, lags by pi / 2.
  T cosine = sin(x) + cos(x), sine = sin(x) - cos(x);
  for (int lag = order + (kind == Bessel::Y); lag > 0; --lag) {
    const T old = cosine;
    cosine = sine, sine = -old;
  }
  return (even * cosine - odd * sine) * T(M_2_SQRTPI / 2) / sqrt(x);
}

template <Bessel kind, class T> T getLowBessel(int order, T x) {
  if (x != x || (kind == Bessel::Y && x < 0))
    return notANumber<T>;
  const T size = fabs(x) < besselFar<T> ? sumBesselSeries<kind>(order, fabs(x))
                                        : sumHankelSeries<kind>(order, fabs(x));
  return kind != Bessel::Y && order == 1 && toBits(x) < 0 ? -size : size;
}

// The recurrence upwards is stable for Y, and for J until the order passes x. The rest of J's way
// is a product of ratios, which come from the recurrence downwards.
template <Bessel kind, class T> T getBessel(int order, T x) {
  if (order < 0)
    return notANumber<T>;
  const int reached = kind == Bessel::J && fabs(x) < order ? (int)fabs(x) : order;
  T previous = 0, value = 0;
  for (int k = reached == 1; k <= reached && fabs(value) < infinity<T>; ++k) {
    const T next = k < 2 ? getLowBessel<kind>(k, x) : T(2) * T(k - 1) / x * value - previous;
    previous = value, value = next;
  }
  if (reached == order)
    return value;
  T ratio = 0;
  for (unsigned k = order + 24U + 8 * (unsigned)cbrt(T(order)); k > (unsigned)reached; --k) {
    ratio = x / (T(2) * T(k) - x * ratio);
    value *= k <= (unsigned)order ? ratio : 1;
  }
  return value;
}

} // namespace __se

// These take the place of the C library's, which it may have declared.
#define __SE_BESSEL(name, kind, T, f)                                                              \
  extern "C" inline T name##0##f(T x) noexcept { return __se::getLowBessel<kind>(0, x); }          \
  extern "C" inline T name##1##f(T x) noexcept { return __se::getLowBessel<kind>(1, x); }          \
  extern "C" inline T name##n##f(int n, T x) noexcept { return __se::getBessel<kind>(n, x); }
#define __SE_BESSEL_FORMS(name, kind)                                                              \
  __SE_BESSEL(name, kind, double, )                                                                \
  __SE_BESSEL(name, kind, float, f)                                                                \
  __SE_YIELDING float name##0(float x) { return name##0f(x); }                                     \
  __SE_YIELDING float name##1(float x) { return name##1f(x); }                                     \
  __SE_YIELDING float name##n(int n, float x) { return name##nf(n, x); }
__SE_BESSEL_FORMS(j, __se::Bessel::J)
__SE_BESSEL_FORMS(y, __se::Bessel::Y)
#ifdef __SE_FOR_ANY_NUMBERS
__SE_FOR_ANY_NUMBERS(j0)
__SE_FOR_ANY_NUMBERS(j1)
__SE_FOR_ANY_NUMBERS(y0)
__SE_FOR_ANY_NUMBERS(y1)
#endif

namespace __se {
template <int order, class T> T getBesselI(T x) { return getLowBessel<Bessel::I>(order, x); }
} // namespace __se
__SE_REAL_FORMS(cyl_bessel_i0, cyl_bessel_i0f, __se::getBesselI<0>)
__SE_REAL_FORMS(cyl_bessel_i1, cyl_bessel_i1f, __se::getBesselI<1>)
