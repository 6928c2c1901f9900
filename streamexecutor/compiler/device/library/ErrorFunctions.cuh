// The relatives of erf and erfc that CUDA has and the C library lacks.
#pragma once

#include "Precision.cuh"

namespace __se {

template <class T>
constexpr Wide<T> halfRootPi = Wide<T>::constant(0.886226925452758, -3.8332932499128993e-17);

// exp(x * x) * erfc(x). Where erfc is about to underflow, the asymptotic series takes over.
template <class T> T scaleErfc(T x) {
  if (x > (isDouble<T> ? 26 : 9)) {
    const T step = T(0.5) / x / x;
    T series = 1;
    for (int k = 15; k > 0; k -= 2)
      series = 1 - k * step * series;
    return series * T(M_2_SQRTPI / 2) / x;
  }
  const Wide<T> square = Wide<T>::product(x, x);
  const T growth = exp(square.high), rest = erfc(x);
  return growth * rest == infinity<T> ? infinity<T> : fma(growth, rest, growth * square.low * rest);
}

// The x >= 0 for which erf(x) is y, and erfc(x) is `tail`. Each of those is exact where it matters.
template <class T> T invertErf(Wide<T> y, T tail) {
  if (!(tail > 0))
    return tail == 0 ? infinity<T> : notANumber<T>;
  const bool isCentral = tail > T(0.15);
  // Winitzki's approximation is within 0.2%, and each of Halley's steps triples the digits.
  const T logOfTail = log(tail), depth = -(logOfTail + log(2 - tail));
  const T middle = T(4.33) - depth / 2;
  T x = y.high < T(0.1) ? y.high * halfRootPi<T>.high
                        : sqrt(sqrt(middle * middle + depth * T(6.8)) - middle);
  for (int step = 0; step < (isDouble<T> ? 2 : 1); ++step) {
    if (isCentral) {
      // Taylor's series for erf, whose first term is kept apart since it cancels.
      const T square = x * x;
      T series = 0;
      __SE_UNROLL
      for (int k = isDouble<T> ? 19 : 11; k > 0; --k)
        series = square * (T(1) / T(k)) * (T(1) / T(2 * k + 1) - series);
      const T rest = y.high * halfRootPi<T>.low + y.low * halfRootPi<T>.high;
      const T change = (fma(x, series, fma(y.high, halfRootPi<T>.high, -x)) + rest) * exp(square);
      x += change / (1 - x * change);
    } else {
      // log erfc is nearly a parabola, however small the tail is.
      const T scaled = scaleErfc(x), run = scaled * halfRootPi<T>.high;
      const T change = (log(scaled) - fma(x, x, logOfTail)) * run;
      x += change / (1 + change * (T(0.5) / run - x));
    }
  }
  return x;
}
template <class T> T invertErf(T y) {
  return copysign(invertErf(Wide<T>{fabs(y)}, 1 - fabs(y)), y);
}
template <class T> T invertErfc(T y) {
  const T tail = y > 1 ? 2 - y : y, x = invertErf(Wide<T>::sum(1, -tail), tail);
  return y > 1 ? -x : x;
}

template <class T> T getNormalShare(T x) {
  constexpr Wide<T> rootHalf = Wide<T>::constant(M_SQRT1_2, -4.833646656726457e-17);
  const Wide<T> z = rootHalf * Wide<T>{fabs(x) > 99 ? copysign(T(99), -x) : -x};
  // In the tail, erfc magnifies what rounding took from its argument.
  const T share = erfc(z.high) / 2;
  return z.high > T(0.5) ? fabs(fma(share, -(2 * z.high + T(0.6) / z.high) * z.low, share)) : share;
}
template <class T> T invertNormalShare(T share) {
  return share == T(0.5) ? 0 : -T(M_SQRT2) * invertErfc(2 * share);
}

} // namespace __se

__SE_REAL_FORMS(erfcx, erfcxf, __se::scaleErfc)
__SE_REAL_FORMS(erfinv, erfinvf, __se::invertErf)
__SE_REAL_FORMS(erfcinv, erfcinvf, __se::invertErfc)
__SE_REAL_FORMS(normcdf, normcdff, __se::getNormalShare)
__SE_REAL_FORMS(normcdfinv, normcdfinvf, __se::invertNormalShare)
