/// \file
/// The operators of array expressions. An operand is an array, a DeviceScalar, an expression or a
/// number, and types are promoted as in C++, with half and bfloat16 as floats. Each gives an
/// ArrayExpression.
///
///     + - * / %    & | ^ ~ << >>    == != < <= > >=    && || !
///
/// `a += b` is `a.assign(a + b)`, for an array or a DeviceScalar, and likewise for the others.
///
/// What C++ leaves undefined for integers is the same on every device: overflow wraps around,
/// `x / 0` and `x % 0` are 0, and a shift's count is taken modulo the width.
#pragma once

#include <streamexecutor/array/ArrayExpression.h>

namespace streamexecutor {

/// \cond
#define SE_UNARY_OPERATOR(symbol, Name)                                                            \
  template <typename A>                                                                            \
  requires detail::DeviceOperands<A>                                                               \
  [[nodiscard]] auto operator symbol(A &&a) noexcept {                                             \
    return detail::applyOperation<detail::operation::Name>(std::forward<A>(a));                    \
  }
#define SE_BINARY_OPERATOR(symbol, Name)                                                           \
  template <typename A, typename B>                                                                \
  requires detail::DeviceOperands<A, B>                                                            \
  [[nodiscard]] auto operator symbol(A &&a, B &&b) noexcept {                                      \
    return detail::applyOperation<detail::operation::Name>(std::forward<A>(a),                     \
                                                           std::forward<B>(b));                    \
  }
#define SE_ASSIGNING_OPERATOR(symbol, Name)                                                        \
  SE_BINARY_OPERATOR(symbol, Name)                                                                 \
  template <detail::Operand A, detail::Operand B>                                                  \
  auto operator symbol##=(const A &a, B &&b) noexcept->decltype(a.assign(a)) {                     \
    return a.assign(a symbol std::forward<B>(b));                                                  \
  }

SE_UNARY_OPERATOR(-, Negate)
SE_UNARY_OPERATOR(~, Complement)
SE_UNARY_OPERATOR(!, Not)

SE_ASSIGNING_OPERATOR(+, Add)
SE_ASSIGNING_OPERATOR(-, Subtract)
SE_ASSIGNING_OPERATOR(*, Multiply)
SE_ASSIGNING_OPERATOR(/, Divide)
SE_ASSIGNING_OPERATOR(%, Remainder)
SE_ASSIGNING_OPERATOR(&, BitAnd)
SE_ASSIGNING_OPERATOR(|, BitOr)
SE_ASSIGNING_OPERATOR(^, BitXor)
SE_ASSIGNING_OPERATOR(<<, ShiftLeft)
SE_ASSIGNING_OPERATOR(>>, ShiftRight)

SE_BINARY_OPERATOR(==, Equal)
SE_BINARY_OPERATOR(!=, NotEqual)
SE_BINARY_OPERATOR(<, Less)
SE_BINARY_OPERATOR(<=, LessEqual)
SE_BINARY_OPERATOR(>, Greater)
SE_BINARY_OPERATOR(>=, GreaterEqual)
SE_BINARY_OPERATOR(&&, And)
SE_BINARY_OPERATOR(||, Or)

#undef SE_ASSIGNING_OPERATOR
#undef SE_BINARY_OPERATOR
#undef SE_UNARY_OPERATOR
/// \endcond

/// `condition ? a : b` for each element. Both sides are computed.
template <typename Condition, typename A, typename B>
requires detail::DeviceOperands<Condition, A, B>
[[nodiscard]] auto where(Condition &&condition, A &&a, B &&b) noexcept {
  using namespace detail;
  using T = std::common_type_t<TypeOf<A>, TypeOf<B>>;
  using Node = node::Exact<operation::Select, node::As<bool, NodeOf<Condition>>,
                           node::As<T, NodeOf<A>>, node::As<T, NodeOf<B>>>;
  return makeExpression<Node>(std::forward<Condition>(condition), std::forward<A>(a),
                              std::forward<B>(b));
}

/// `static_cast<T>` of each element.
template <detail::Number T, typename A>
requires detail::DeviceOperands<A>
[[nodiscard]] auto cast(A &&a) noexcept {
  return detail::makeExpression<detail::node::As<T, detail::NodeOf<A>>>(std::forward<A>(a));
}

} // namespace streamexecutor
