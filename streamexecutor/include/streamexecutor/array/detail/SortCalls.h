/// \file
/// Sorting, searching, compaction and histograms, without the elements' types.
#pragma once

#include <streamexecutor/array/DeviceArray.h>
#include <streamexecutor/array/Order.h>

#include <utility>

namespace streamexecutor::detail {

static_assert(sizeof(std::size_t) == 8, "kernels write positions and counts of 64 bits");

using ArrayPair = std::pair<ArrayRef, ArrayRef>;

/// A long double holds any bound exactly.
struct Binning {
  std::size_t bins;
  long double low;
  long double high;
};

SE_API Error sortArray(const ArrayRef &keys, NumberType key, Order order) noexcept;
SE_API Error sortArrays(const ArrayRef &keys, NumberType key, const ArrayRef &values,
                        std::size_t valueAlignment, Order order) noexcept;
SE_API Expected<ArrayRef> sortPositions(const ArrayRef &keys, NumberType key, Order order) noexcept;
SE_API Expected<ArrayRef> searchArray(const ArrayRef &sorted, const ArrayRef &wanted,
                                      NumberType key, Order order) noexcept;
/// `condition` is a Map to bool, and `mark` the same expression as a Mark.
SE_API Expected<ArrayRef> copyMarked(const ArrayRef &elements, std::size_t alignment,
                                     const ProgramCall &condition,
                                     const ArrayProgram &mark) noexcept;
SE_API Expected<ArrayRef> copyRunStarts(const ArrayRef &keys, NumberType key) noexcept;
/// These two take no values or elements of a 16-bit float.
SE_API Expected<ArrayPair> sumOverRuns(const ArrayRef &keys, NumberType key, const ArrayRef &values,
                                       NumberType value) noexcept;
SE_API Expected<ArrayRef> countArray(const ArrayRef &elements, NumberType type,
                                     const Binning &binning) noexcept;

template <typename Node>
inline constinit ArrayProgram markProgram = makeProgram<Node>(ProgramKind::Mark, nullptr);

template <typename X> inline constexpr bool isDeviceArray = false;
template <typename T> inline constexpr bool isDeviceArray<DeviceArray<T>> = true;

/// The elements of an array or an expression as an array of T, which is new unless `x` is one. If
/// that fails, the result gives the error where it is used.
template <typename T, typename X> ArrayRef toArrayOf(const X &x) noexcept {
  if constexpr (std::is_same_v<X, DeviceArray<T>>) {
    return Access::impl(x);
  } else {
    using Node = node::As<T, NodeOf<X>>;
    const auto expression = makeExpression<Node>(x);
    Expected<ArrayRef> array = runProgram(Access::impl(expression).bind(mapProgram<Node>));
    return array ? std::move(*array) : makeFailedArray(Stream(), array.takeError());
  }
}

} // namespace streamexecutor::detail
