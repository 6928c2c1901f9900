/// \file
/// A computation on arrays that has not run yet. It holds its arrays and numbers, so it may be kept
/// in `auto` for as long as you like. Each use runs it again, on what the arrays then contain.
#pragma once

#include <streamexecutor/array/detail/HostLoops.h>

namespace streamexecutor {

template <typename T> class DeviceArray;
template <typename T> class DeviceScalar;

namespace detail {
template <std::size_t arrayCount, std::size_t constantCount> struct Operands {
  static_assert(arrayCount <= maxArrayOperands && constantCount <= maxConstantOperands,
                "an expression may name 30 arrays and 32 numbers; compute part of it first");

  ProgramCall bind(const ArrayProgram &program) const noexcept {
    return {program, arrays.data(), constants.data()};
  }

  std::array<ArrayRef, arrayCount> arrays;
  std::array<std::uint64_t, constantCount> constants{};
};

template <typename Node> using OperandsOf = Operands<Node::counts.arrays, Node::counts.constants>;
} // namespace detail

/// What operators and math functions give. Keep it in `auto`: `Node` is not a public type.
template <typename Node> class ArrayExpression {
public:
  using ElementTy = typename Node::Type;

private:
  friend struct detail::Access;
  ArrayExpression() noexcept = default;

  detail::OperandsOf<Node> impl_;
};

namespace detail {

template <typename X> struct NodeFor {};
template <Number T> struct NodeFor<T> { using Node = node::Constant<T>; };
template <Number T> struct NodeFor<DeviceArray<T>> { using Node = node::Element<T>; };
template <Number T> struct NodeFor<DeviceScalar<T>> { using Node = node::Broadcast<T>; };
template <typename N> struct NodeFor<ArrayExpression<N>> { using Node = N; };
template <typename X> using NodeOf = typename NodeFor<std::remove_cvref_t<X>>::Node;
/// The type in which an operand's elements are computed.
template <typename X> using TypeOf = Computed<typename NodeOf<X>::Type>;

/// A number, an array or DeviceScalar of numbers, or an expression.
template <typename X>
concept Operand = requires {
  typename NodeOf<X>;
};
/// Operands of which at least one is on a device.
template <typename... X>
concept DeviceOperands = (Operand<X> && ...) && !(Number<std::remove_cvref_t<X>> && ...);
/// An operand that has a size.
template <typename X>
concept ArrayOperand = Operand<X> && NodeOf<X>::counts.hasElements;

/// Lists the arrays and numbers of one operand after another.
struct OperandWriter {
  ArrayRef *array;
  std::uint64_t *constant;

  template <Number T> void add(T value) noexcept { std::memcpy(constant++, &value, sizeof(T)); }
  void add(ArrayRef x) noexcept { *array++ = std::move(x); }
  template <typename T> void add(const DeviceArray<T> &x) noexcept { *array++ = Access::impl(x); }
  template <typename T> void add(const DeviceScalar<T> &x) noexcept { *array++ = Access::impl(x); }
  template <typename Node> void add(ArrayExpression<Node> expression) noexcept {
    for (ArrayRef &operand : Access::impl(expression).arrays)
      *array++ = std::move(operand);
    for (const std::uint64_t operand : Access::impl(expression).constants)
      *constant++ = operand;
  }
};

template <typename Node, typename... X> ArrayExpression<Node> makeExpression(X &&...x) noexcept {
  auto expression = Access::make<ArrayExpression<Node>>();
  auto &operands = Access::impl(expression);
  OperandWriter writer{operands.arrays.data(), operands.constants.data()};
  (writer.add(std::forward<X>(x)), ...);
  return expression;
}

template <typename Operation, typename... X> auto applyOperation(X &&...x) noexcept {
  return makeExpression<typename node::Promotion<Operation, NodeOf<X>...>::Node>(
      std::forward<X>(x)...);
}

template <typename Node>
constexpr ArrayProgram makeProgram(ProgramKind kind, void (*runOnHost)(const HostChunk &),
                                   const ArrayProgram *combine = nullptr,
                                   const ArrayProgram *totals = nullptr) {
  constexpr node::Counts counts = Node::counts;
  return {kind,      &Node::info, counts.arrays, counts.constants, counts.broadcasts,
          runOnHost, totals,      combine};
}

template <typename Node>
inline constinit ArrayProgram mapProgram = makeProgram<Node>(ProgramKind::Map, &mapOnHost<Node>);

/// Queues an expression whose elements become T, into a new array.
template <typename T, typename Node>
ArrayRef evaluate(const ArrayExpression<Node> &expression) noexcept {
  return queueProgram(Access::impl(expression).bind(mapProgram<node::As<T, Node>>));
}

template <typename T, Operand X> void assign(const ArrayRef &destination, X &&source) noexcept {
  using Node = node::As<T, NodeOf<X>>;
  const auto expression = makeExpression<Node>(std::forward<X>(source));
  assignProgram(Access::impl(expression).bind(mapProgram<Node>), destination);
}

} // namespace detail
} // namespace streamexecutor
