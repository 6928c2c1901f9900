/// \file
/// The math functions of array expressions. As in `<cmath>`, one works in float if all its operands
/// are floats, and otherwise in double. `abs`, `min`, `max`, `clamp`, `isnan` and `isfinite` keep
/// integers as integers.
///
/// | Operands | Functions |
/// |---|---|
/// | one | `abs fabs isnan isfinite sqrt rsqrt cbrt exp exp2 expm1 log log2 log10 log1p erf erfc` |
/// | one | `sin cos tan asin acos atan sinh cosh tanh floor ceil trunc round` |
/// | two | `min max fmin fmax pow atan2 hypot fmod copysign` |
/// | three | `fma clamp` |
///
/// Each gives an ArrayExpression. `min` and `max` give NaN if either operand is NaN, where `fmin`
/// and `fmax` give the other operand.
#pragma once

#include <streamexecutor/array/ArrayExpression.h>

#include <cmath>

/// \cond
#define SE_ARRAY_FUNCTION(function, Operation, arity)                                              \
  template <typename... X>                                                                         \
  requires(sizeof...(X) == arity && detail::DeviceOperands<X...>) [[nodiscard]] auto function(     \
      X &&...x) noexcept {                                                                         \
    return detail::applyOperation<detail::operation::Operation>(std::forward<X>(x)...);            \
  }

// A function that <cmath>, CUDA and OpenCL all know by this name.
#define SE_MATH_FUNCTION(function, arity)                                                          \
  namespace detail::operation {                                                                    \
  struct function##Function : Real {                                                               \
    static constexpr const char *name = #function;                                                 \
    template <typename... T> static auto apply(T... x) { return std::function(x...); }             \
  };                                                                                               \
  }                                                                                                \
  SE_ARRAY_FUNCTION(function, function##Function, arity)

namespace streamexecutor {

SE_ARRAY_FUNCTION(abs, Abs, 1)
SE_ARRAY_FUNCTION(isnan, IsNan, 1)
SE_ARRAY_FUNCTION(min, Min, 2)
SE_ARRAY_FUNCTION(max, Max, 2)

SE_MATH_FUNCTION(fabs, 1)
SE_MATH_FUNCTION(sqrt, 1)
SE_MATH_FUNCTION(cbrt, 1)
SE_MATH_FUNCTION(exp, 1)
SE_MATH_FUNCTION(exp2, 1)
SE_MATH_FUNCTION(expm1, 1)
SE_MATH_FUNCTION(log, 1)
SE_MATH_FUNCTION(log2, 1)
SE_MATH_FUNCTION(log10, 1)
SE_MATH_FUNCTION(log1p, 1)
SE_MATH_FUNCTION(sin, 1)
SE_MATH_FUNCTION(cos, 1)
SE_MATH_FUNCTION(tan, 1)
SE_MATH_FUNCTION(asin, 1)
SE_MATH_FUNCTION(acos, 1)
SE_MATH_FUNCTION(atan, 1)
SE_MATH_FUNCTION(sinh, 1)
SE_MATH_FUNCTION(cosh, 1)
SE_MATH_FUNCTION(tanh, 1)
SE_MATH_FUNCTION(erf, 1)
SE_MATH_FUNCTION(erfc, 1)
SE_MATH_FUNCTION(floor, 1)
SE_MATH_FUNCTION(ceil, 1)
SE_MATH_FUNCTION(trunc, 1)
SE_MATH_FUNCTION(round, 1)
SE_MATH_FUNCTION(pow, 2)
SE_MATH_FUNCTION(atan2, 2)
SE_MATH_FUNCTION(hypot, 2)
SE_MATH_FUNCTION(fmod, 2)
SE_MATH_FUNCTION(fmin, 2)
SE_MATH_FUNCTION(fmax, 2)
SE_MATH_FUNCTION(copysign, 2)
SE_MATH_FUNCTION(fma, 3)

// These take const references, so that a program's own function of the same name is preferred.
template <detail::DeviceOperands X> [[nodiscard]] auto isfinite(const X &x) noexcept {
  return detail::applyOperation<detail::operation::IsFinite>(x);
}
template <detail::DeviceOperands X> [[nodiscard]] auto rsqrt(const X &x) noexcept {
  return detail::applyOperation<detail::operation::Rsqrt>(x);
}
namespace detail {
/// Beside an unsigned `Other`, a negative `x` would become huge. So it becomes 0.
template <typename Other, typename X> decltype(auto) keepBelow(const X &x) noexcept {
  using T = TypeOf<X>;
  if constexpr (!std::is_signed_v<T> || !std::is_unsigned_v<std::common_type_t<T, TypeOf<Other>>>)
    return (x);
  else if constexpr (std::is_arithmetic_v<X>)
    return x < 0 ? T{0} : T{x};
  else
    return applyOperation<operation::Max>(x, T{0});
}
} // namespace detail
template <typename X, typename Low, typename High>
requires detail::DeviceOperands<X, Low, High>
[[nodiscard]] auto clamp(const X &x, const Low &low, const High &high) noexcept {
  using namespace detail;
  return applyOperation<operation::Min>(
      applyOperation<operation::Max>(keepBelow<Low>(x), keepBelow<X>(low)), high);
}
// For three of one type, std::clamp would be the better match.
template <detail::DeviceOperands X>
[[nodiscard]] auto clamp(const X &x, const X &low, const X &high) noexcept {
  return streamexecutor::clamp<X, X, X>(x, low, high);
}

} // namespace streamexecutor

#undef SE_MATH_FUNCTION
#undef SE_ARRAY_FUNCTION
/// \endcond
