/// \file
/// Sums, extremes and prefix sums of an array or an expression, which is never stored. They run on
/// the first array's stream, and the same input on the same device always gives the same bits.
///
/// A NaN anywhere makes the result NaN. With no elements, a sum is 0, and `min` and `max` are
/// InvalidArgument. Integers are added in 64 bits. Every result for half and bfloat16 is a float.
#pragma once

#include <streamexecutor/array/DeviceArray.h>
#include <streamexecutor/array/DeviceScalar.h>
#include <streamexecutor/array/Operators.h>

namespace streamexecutor {

/// The type of a sum of T: a 64-bit integer for integers, double for double, and otherwise float.
template <typename T>
using SumType =
    std::conditional_t<std::is_floating_point_v<detail::Computed<T>>, detail::Computed<T>,
                       std::conditional_t<std::is_unsigned_v<T> && !std::is_same_v<T, bool>,
                                          std::uint64_t, std::int64_t>>;

namespace detail {

template <typename Combine>
inline constexpr ProgramKind reductionKind =
    std::is_same_v<Combine, operation::Add>   ? ProgramKind::Sum
    : std::is_same_v<Combine, operation::Min> ? ProgramKind::Min
                                              : ProgramKind::Max;

template <typename Combine, typename Node, ProgramKind kind = reductionKind<Combine>>
inline constinit ArrayProgram
    reduceProgram = makeProgram<Node>(kind, &reduceOnHost<Combine, Node>,
                                      &reduceProgram<Combine, node::Element<typename Node::Type>>);

template <bool inclusive, typename Node>
inline constinit ArrayProgram scanProgram = makeProgram<Node>(
    inclusive ? ProgramKind::InclusiveScan : ProgramKind::ExclusiveScan,
    &scanOnHost<inclusive, Node>, &scanProgram<true, node::Element<typename Node::Type>>,
    &reduceProgram<operation::Add, Node>);

template <typename T> Expected<T> runAndRead(const ProgramCall &call) noexcept {
  const Expected<ArrayRef> result = runProgram(call);
  if (!result)
    return result.takeError();
  return readValue<T>(*result, 0);
}

template <typename Combine, ProgramKind kind = reductionKind<Combine>, typename Node>
Expected<typename Node::Type> reduce(const ArrayExpression<Node> &input) noexcept {
  return runAndRead<typename Node::Type>(
      Access::impl(input).bind(reduceProgram<Combine, Node, kind>));
}

template <typename Combine, ProgramKind kind = reductionKind<Combine>, typename Node>
DeviceScalar<typename Node::Type> reduceAsync(const ArrayExpression<Node> &input) noexcept {
  return Access::make<DeviceScalar<typename Node::Type>>(
      queueProgram(Access::impl(input).bind(reduceProgram<Combine, Node, kind>)));
}

template <bool inclusive, typename Node>
Expected<DeviceArray<typename Node::Type>> scan(const ArrayExpression<Node> &input) noexcept {
  return wrapArray<DeviceArray<typename Node::Type>>(
      runProgram(Access::impl(input).bind(scanProgram<inclusive, Node>)));
}

template <typename X> auto toTerms(const X &x) noexcept { return cast<SumType<TypeOf<X>>>(x); }

template <typename A, typename B> auto toProducts(const A &a, const B &b) noexcept {
  using T = SumType<std::common_type_t<TypeOf<A>, TypeOf<B>>>;
  return cast<T>(a) * cast<T>(b);
}

} // namespace detail

/// \name These wait for the stream, and give an Expected number
/// @{

/// The sum of the elements, as a SumType.
template <detail::ArrayOperand X> auto sum(const X &x) noexcept {
  return detail::reduce<detail::operation::Add>(detail::toTerms(x));
}
/// The least element.
template <detail::ArrayOperand X> auto min(const X &x) noexcept {
  return detail::reduce<detail::operation::Min>(cast<detail::TypeOf<X>>(x));
}
/// The greatest element.
template <detail::ArrayOperand X> auto max(const X &x) noexcept {
  return detail::reduce<detail::operation::Max>(cast<detail::TypeOf<X>>(x));
}
/// The sum of the products. Integers are widened before they are multiplied.
template <detail::ArrayOperand A, detail::ArrayOperand B>
auto dot(const A &a, const B &b) noexcept {
  return sum(detail::toProducts(a, b));
}
/// @}

/// \name These give a DeviceScalar without waiting. An error lands on the stream.
/// @{

/// As sum().
template <detail::ArrayOperand X> [[nodiscard]] auto sumAsync(const X &x) noexcept {
  return detail::reduceAsync<detail::operation::Add>(detail::toTerms(x));
}
/// As min().
template <detail::ArrayOperand X> [[nodiscard]] auto minAsync(const X &x) noexcept {
  return detail::reduceAsync<detail::operation::Min>(cast<detail::TypeOf<X>>(x));
}
/// As max().
template <detail::ArrayOperand X> [[nodiscard]] auto maxAsync(const X &x) noexcept {
  return detail::reduceAsync<detail::operation::Max>(cast<detail::TypeOf<X>>(x));
}
/// As dot().
template <detail::ArrayOperand A, detail::ArrayOperand B>
[[nodiscard]] auto dotAsync(const A &a, const B &b) noexcept {
  return sumAsync(detail::toProducts(a, b));
}
/// @}

/// An Expected array of SumType whose element i is `x[0] + ... + x[i]`. Does not wait.
template <detail::ArrayOperand X> auto prefixSum(const X &x) noexcept {
  return detail::scan<true>(detail::toTerms(x));
}
/// The same without `x[i]`, so it starts at 0.
template <detail::ArrayOperand X> auto exclusivePrefixSum(const X &x) noexcept {
  return detail::scan<false>(detail::toTerms(x));
}

} // namespace streamexecutor
