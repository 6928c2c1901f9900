/// \file
/// A fixture for seeded comparisons of the algorithms with the standard library.
#pragma once

#include "ArrayTest.h"

#include <streamexecutor/Algorithms.h>

#include <algorithm>
#include <numeric>
#include <random>

namespace streamexecutor::test {

class AlgorithmTest : public ArrayTest {
protected:
  /// Either side of a thread's run, a block's row and a reduction's span.
  std::vector<std::size_t> getSizes() const {
    if (isSimulator())
      return {0, 1, 1031};
    return {0, 1, 2, 33, 64, 1024, 1031, 8192, 8193, 30'000, 41'001};
  }

  std::vector<int> randomInts(std::size_t count, std::size_t limit) {
    return tabulate(count, [&](int) { return static_cast<int>(random() % limit); });
  }

  /// A slice that starts at a random offset.
  template <typename T> DeviceArray<T> unaligned(std::vector<T> values) {
    const std::size_t offset = random() % 2 * (1 + random() % 3);
    values.insert(values.begin(), offset, T{});
    return array(values).slice(offset);
  }

  std::mt19937_64 random{22};
};

} // namespace streamexecutor::test

#define SE_ALGORITHM_SUITE(Suite)                                                                  \
  class Suite : public se::test::AlgorithmTest {};                                                 \
  SE_INSTANTIATE_ON_DEVICES(Suite)
