/// \file
/// More reductions of an array or an expression, which is never stored. Like those of Reductions.h,
/// they run on the first array's stream.
///
/// With no elements, `any` is false, `all` is true and `countNonzero` is 0. The others are then
/// InvalidArgument.
#pragma once

#include <streamexecutor/array/Reductions.h>
#include <streamexecutor/array/detail/AlgorithmLoops.h>

namespace streamexecutor {
namespace detail {

template <typename Combine>
inline constexpr ProgramKind findKind =
    std::is_same_v<Combine, operation::Min> ? ProgramKind::ArgMin : ProgramKind::ArgMax;

template <typename Combine, typename T>
inline constinit ArrayProgram pickProgram = makeProgram<node::Element<T>>(findKind<Combine>,
                                                                          &pickOnHost<Combine, T>);
template <typename Combine, typename Node>
inline constinit ArrayProgram
    findProgram = makeProgram<Node>(findKind<Combine>, &findOnHost<Combine, Node>,
                                    &pickProgram<Combine, typename Node::Type>);

/// The result borrows from `input`.
template <typename Combine, typename Node>
ProgramCall bindFind(const ArrayExpression<Node> &input) noexcept {
  return Access::impl(input).bind(findProgram<Combine, Node>);
}

template <typename X> auto toOnes(const X &x) noexcept { return cast<std::size_t>(cast<bool>(x)); }

template <typename X>
using MeanOf = std::conditional_t<std::is_same_v<TypeOf<X>, float>, float, double>;

template <typename Node> std::size_t countElements(const ArrayExpression<Node> &input) noexcept {
  const ArrayRef &sized = Access::impl(input).arrays[std::countr_one(Node::counts.broadcasts)];
  return sized ? sized->extent.getCount() : 0;
}

/// Calls `use` with the terms of a mean and their count. Integers whose sum could wrap around
/// become doubles.
template <typename X, typename Use> auto withMeanTerms(const X &x, Use use) noexcept {
  using T = TypeOf<X>;
  const auto terms = cast<std::conditional_t<sizeof(T) == 8, double, SumType<T>>>(x);
  const std::size_t count = countElements(terms);
  if constexpr (std::is_integral_v<T> && sizeof(T) == 4)
    if (count > UINT32_MAX)
      return use(cast<double>(x), static_cast<double>(count));
  return use(terms, static_cast<MeanOf<X>>(count));
}

} // namespace detail

/// \name These wait for the stream, and give an Expected value
/// @{

/// The position of the first least element, as a std::size_t. If there is a NaN, that of the first
/// NaN. 0 and -0 are equal.
template <detail::ArrayOperand X> Expected<std::size_t> argMin(const X &x) noexcept {
  using namespace detail;
  return runAndRead<std::size_t>(bindFind<operation::Min>(cast<TypeOf<X>>(x)));
}
/// The same for the first greatest element, or the first NaN.
template <detail::ArrayOperand X> Expected<std::size_t> argMax(const X &x) noexcept {
  using namespace detail;
  return runAndRead<std::size_t>(bindFind<operation::Max>(cast<TypeOf<X>>(x)));
}
/// Whether some element is not zero. A NaN is not zero.
template <detail::ArrayOperand X> Expected<bool> any(const X &x) noexcept {
  return detail::reduce<detail::operation::Max, detail::ProgramKind::Any>(cast<bool>(x));
}
/// Whether no element is zero.
template <detail::ArrayOperand X> Expected<bool> all(const X &x) noexcept {
  return detail::reduce<detail::operation::Min, detail::ProgramKind::All>(cast<bool>(x));
}
/// How many elements are not zero.
template <detail::ArrayOperand X> Expected<std::size_t> countNonzero(const X &x) noexcept {
  using namespace detail;
  return reduce<operation::Add, ProgramKind::CountNonzero>(toOnes(x));
}
/// The sum over the count: a double for integers and doubles, and otherwise a float.
template <detail::ArrayOperand X> Expected<detail::MeanOf<X>> mean(const X &x) noexcept {
  using namespace detail;
  return withMeanTerms(x, [](const auto &terms, MeanOf<X> count) -> Expected<MeanOf<X>> {
    const auto total = reduce<operation::Add, ProgramKind::Mean>(terms);
    if (!total)
      return total.takeError();
    return static_cast<MeanOf<X>>(*total) / count;
  });
}
/// @}

/// \name These give a DeviceScalar without waiting. An error lands on the stream.
/// @{

/// As argMin().
template <detail::ArrayOperand X>
[[nodiscard]] DeviceScalar<std::size_t> argMinAsync(const X &x) noexcept {
  using namespace detail;
  return Access::make<DeviceScalar<std::size_t>>(
      queueProgram(bindFind<operation::Min>(cast<TypeOf<X>>(x))));
}
/// As argMax().
template <detail::ArrayOperand X>
[[nodiscard]] DeviceScalar<std::size_t> argMaxAsync(const X &x) noexcept {
  using namespace detail;
  return Access::make<DeviceScalar<std::size_t>>(
      queueProgram(bindFind<operation::Max>(cast<TypeOf<X>>(x))));
}
/// As any().
template <detail::ArrayOperand X> [[nodiscard]] DeviceScalar<bool> anyAsync(const X &x) noexcept {
  return detail::reduceAsync<detail::operation::Max, detail::ProgramKind::Any>(cast<bool>(x));
}
/// As all().
template <detail::ArrayOperand X> [[nodiscard]] DeviceScalar<bool> allAsync(const X &x) noexcept {
  return detail::reduceAsync<detail::operation::Min, detail::ProgramKind::All>(cast<bool>(x));
}
/// As countNonzero().
template <detail::ArrayOperand X>
[[nodiscard]] DeviceScalar<std::size_t> countNonzeroAsync(const X &x) noexcept {
  using namespace detail;
  return reduceAsync<operation::Add, ProgramKind::CountNonzero>(toOnes(x));
}
/// As mean().
template <detail::ArrayOperand X>
[[nodiscard]] DeviceScalar<detail::MeanOf<X>> meanAsync(const X &x) noexcept {
  using namespace detail;
  return withMeanTerms(x, [](const auto &terms, MeanOf<X> count) -> DeviceScalar<MeanOf<X>> {
    return reduceAsync<operation::Add, ProgramKind::Mean>(terms) / count;
  });
}
/// @}

} // namespace streamexecutor
