/// \file
/// A fixture for tests of arrays. Each distinct expression costs a run-time compile on most
/// devices, so tests share a few wherever the operation is not their subject.
#pragma once

#include "support/DeviceTest.h"

#include <streamexecutor/Array.h>

namespace streamexecutor::test {

using Ints = DeviceArray<int>;
using Floats = DeviceArray<float>;

/// `function(i)` for each i below `count`.
template <typename Function> auto tabulate(std::size_t count, Function function) {
  std::vector<decltype(function(0))> values(count);
  for (std::size_t i = 0; i < count; ++i)
    values[i] = function(static_cast<int>(i));
  return values;
}

inline std::vector<int> countFrom(int first, std::size_t count) {
  return tabulate(count, [=](int i) { return first + i; });
}

template <typename T> std::vector<T> valuesOf(const DeviceArray<T> &array) {
  return take(array.toHost());
}
template <typename Node> auto valuesOf(const ArrayExpression<Node> &expression) {
  return valuesOf(DeviceArray(expression));
}

class ArrayTest : public DeviceTest {
protected:
  template <typename T> DeviceArray<T> array(const std::vector<T> &values) const {
    return take(DeviceArray<T>::fromHost(stream, values));
  }
  Ints ints(const std::vector<int> &values) const { return array(values); }
  Floats floats(const std::vector<float> &values) const { return array(values); }
};

} // namespace streamexecutor::test

#define SE_ARRAY_SUITE(Suite)                                                                      \
  class Suite : public se::test::ArrayTest {};                                                     \
  SE_INSTANTIATE_ON_DEVICES(Suite)
