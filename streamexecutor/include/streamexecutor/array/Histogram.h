/// \file
/// Counting elements in bins of equal width.
#pragma once

#include <streamexecutor/array/detail/SortCalls.h>

namespace streamexecutor {

/// How many elements of an array or an expression lie in each of `bins` equal parts of the range
/// from `low` up to, but not including, `high`. Other elements and NaNs are not counted. The bounds
/// need not fit the elements' type, so `histogram(bytes, 256, 0, 256)` counts every value.
///
/// It runs on the first array's stream, does not wait, and can be recorded in a graph. No bins,
/// more than 2^31, or a range that is empty or not finite is InvalidArgument.
template <detail::ArrayOperand X, detail::Number Low, detail::Number High>
Expected<DeviceArray<std::size_t>> histogram(const X &x, std::size_t bins, Low low,
                                             High high) noexcept {
  using T = detail::TypeOf<X>;
  const detail::Binning binning{bins, static_cast<long double>(low),
                                static_cast<long double>(high)};
  return detail::wrapArray<DeviceArray<std::size_t>>(
      detail::countArray(detail::toArrayOf<T>(x), detail::numberType<T>, binning));
}

} // namespace streamexecutor
