/// \file
/// Algorithms that keep some of the elements, in their order:
///
///     se::DeviceArray<float> positive = getOrDie(copyIf(x, x > 0));
///     auto [cells, masses] = getOrDie(sumByKey(sortedCells, mass));
///
/// The size of the result depends on the data. So each call waits for its first array's stream, on
/// which it runs, and cannot be recorded in a graph.
#pragma once

#include <streamexecutor/array/Reductions.h>
#include <streamexecutor/array/detail/SortCalls.h>

namespace streamexecutor {

/// The elements whose condition is not zero. `x` is an expression, or an array of any type.
template <typename X, detail::ArrayOperand Condition>
Expected<DeviceArray<typename X::ElementTy>> copyIf(const X &x, const Condition &condition) noexcept
    requires(detail::ArrayOperand<X> || detail::isDeviceArray<X>) {
  using namespace detail;
  using T = typename X::ElementTy;
  using Node = node::As<bool, NodeOf<Condition>>;
  const auto flags = makeExpression<Node>(condition);
  return wrapArray<DeviceArray<T>>(copyMarked(
      toArrayOf<T>(x), alignof(T), Access::impl(flags).bind(mapProgram<Node>), markProgram<Node>));
}

/// The first of each run of neighbours that are equal by `==`, as with std::unique. So no NaN is
/// dropped. To get each value once, sort first.
template <detail::ArrayOperand X>
Expected<DeviceArray<typename X::ElementTy>> unique(const X &x) noexcept {
  using T = typename X::ElementTy;
  return detail::wrapArray<DeviceArray<T>>(
      detail::copyRunStarts(detail::toArrayOf<T>(x), detail::numberType<T>));
}

/// An Expected std::pair of arrays: `unique(keys)`, and the sum of the values in each of those
/// runs, as a SumType. The same input on the same device always gives the same bits.
template <detail::ArrayOperand Keys, detail::ArrayOperand Values>
auto sumByKey(const Keys &keys, const Values &values) noexcept {
  using namespace detail;
  using Key = typename Keys::ElementTy;
  using Value = TypeOf<Values>;
  using Sums = DeviceArray<SumType<Value>>;
  using Result = Expected<std::pair<DeviceArray<Key>, Sums>>;
  Expected<ArrayPair> runs = sumOverRuns(toArrayOf<Key>(keys), numberType<Key>,
                                         toArrayOf<Value>(values), numberType<Value>);
  if (!runs)
    return Result(runs.takeError());
  return Result(std::pair(Access::make<DeviceArray<Key>>(std::move(runs->first)),
                          Access::make<Sums>(std::move(runs->second))));
}

} // namespace streamexecutor
