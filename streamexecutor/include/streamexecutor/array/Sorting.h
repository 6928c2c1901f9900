/// \file
/// Stable sorting, and searching in what is sorted:
///
///     dieIfError(sortByKey(cells, particles));
///     auto starts = getOrDie(lowerBound(cells, se::iota<int>(stream, cellCount)));
///
/// Keys are integers or floating-point numbers. On every device -0 equals 0, and all NaNs are equal
/// and greater than infinity. A key keeps its bits.
///
/// Each call runs on its first array's stream, does not wait, and can be recorded in a graph. One
/// that is refused changes no element.
#pragma once

#include <streamexecutor/array/detail/SortCalls.h>

namespace streamexecutor {

/// Sorts the elements in place.
template <detail::Number Key>
Error sort(const DeviceArray<Key> &keys, Order order = Order::Ascending) noexcept {
  return detail::sortArray(detail::Access::impl(keys), detail::numberType<Key>, order);
}

/// Sorts the keys in place, and moves each value with its key. Where the two overlap, both are read
/// as they were before, and the values are written last.
template <detail::Number Key, typename Value>
Error sortByKey(const DeviceArray<Key> &keys, const DeviceArray<Value> &values,
                Order order = Order::Ascending) noexcept {
  return detail::sortArrays(detail::Access::impl(keys), detail::numberType<Key>,
                            detail::Access::impl(values), alignof(Value), order);
}

/// The positions of the elements of an array or an expression, in the order that would sort them.
template <detail::ArrayOperand X>
Expected<DeviceArray<std::size_t>> argSort(const X &x, Order order = Order::Ascending) noexcept {
  using Key = typename X::ElementTy;
  return detail::wrapArray<DeviceArray<std::size_t>>(
      detail::sortPositions(detail::toArrayOf<Key>(x), detail::numberType<Key>, order));
}

/// For each element of `wanted`, how many of `sorted` come before it, which is the first place
/// where it could be inserted. `order` is the one that `sorted` is in. Two types are compared as by
/// `<`.
template <detail::ArrayOperand Sorted, detail::ArrayOperand Wanted>
Expected<DeviceArray<std::size_t>> lowerBound(const Sorted &sorted, const Wanted &wanted,
                                              Order order = Order::Ascending) noexcept {
  using Own = typename Sorted::ElementTy;
  using Key =
      std::conditional_t<std::is_same_v<Own, typename Wanted::ElementTy>, Own,
                         std::common_type_t<detail::TypeOf<Sorted>, detail::TypeOf<Wanted>>>;
  static_assert(!(std::is_signed_v<Own> && std::is_unsigned_v<Key>),
                "lowerBound: signed keys would be compared as unsigned, which loses their order; "
                "cast the second argument to their type");
  return detail::wrapArray<DeviceArray<std::size_t>>(
      detail::searchArray(detail::toArrayOf<Key>(sorted), detail::toArrayOf<Key>(wanted),
                          detail::numberType<Key>, order));
}

} // namespace streamexecutor
