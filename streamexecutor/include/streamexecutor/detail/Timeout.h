#pragma once

#include <chrono>

namespace streamexecutor::detail {

/// A timeout of any unit, with no overflow. One that is negative or not a number is zero.
template <typename Rep, typename Period>
std::chrono::nanoseconds toTimeout(std::chrono::duration<Rep, Period> timeout) noexcept {
  using std::chrono::nanoseconds;
  const double count = std::chrono::duration<double, std::nano>(timeout).count();
  if (count >= static_cast<double>(nanoseconds::max().count()))
    return nanoseconds::max();
  return nanoseconds(count > 0 ? static_cast<nanoseconds::rep>(count) : 0);
}

} // namespace streamexecutor::detail
