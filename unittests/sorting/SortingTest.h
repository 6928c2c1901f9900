/// \file
/// A fixture with seeded data for the sorting algorithms.
#pragma once

#include "array/ArrayTest.h"

#include <streamexecutor/Algorithms.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

namespace streamexecutor::test {

using Positions = std::vector<std::size_t>;

/// The order that the manual promises.
template <typename T> bool comesBefore(T a, T b, Order order = Order::Ascending) {
  if (order == Order::Descending)
    std::swap(a, b);
  return a < b || (!std::isnan(+a) && std::isnan(+b));
}

template <typename T> Positions sortedPositions(const std::vector<T> &keys, Order order) {
  Positions positions(keys.size());
  std::iota(positions.begin(), positions.end(), 0);
  std::stable_sort(positions.data(), positions.data() + keys.size(),
                   [&, first = keys.data()](std::size_t a, std::size_t b) {
                     return comesBefore(first[a], first[b], order);
                   });
  return positions;
}

template <typename T>
std::vector<T> pick(const std::vector<T> &values, const Positions &positions) {
  std::vector<T> picked(positions.size());
  for (std::size_t i = 0; i < picked.size(); ++i)
    picked[i] = values[positions[i]];
  return picked;
}

inline testing::AssertionResult haveSameBytes(std::span<const std::byte> actual,
                                              std::span<const std::byte> expected,
                                              std::size_t width) {
  if (actual.size() != expected.size())
    return testing::AssertionFailure()
           << actual.size() / width << " elements, not " << expected.size() / width;
  if (actual.empty() || std::memcmp(actual.data(), expected.data(), actual.size()) == 0)
    return testing::AssertionSuccess();
  const auto at = std::mismatch(actual.begin(), actual.end(), expected.begin()).first;
  return testing::AssertionFailure()
         << "element " << (at - actual.begin()) / width << " of " << actual.size() / width;
}

template <typename T>
testing::AssertionResult holds(const DeviceArray<T> &array, const std::vector<T> &expected) {
  const std::vector<T> actual = valuesOf(array);
  return haveSameBytes(std::as_bytes(std::span(actual)), std::as_bytes(std::span(expected)),
                       sizeof(T));
}

/// Bytes with no alignment, and words with some.
struct Triple {
  std::uint8_t bytes[3];
};
struct alignas(16) Record {
  std::uint64_t words[6];
};

class SortingTest : public ArrayTest {
protected:
  /// Sizes about the edges of warps, tiles and blocks. A GPU gives a block several tiles only at
  /// millions.
  Positions getSizes() const {
    if (isSimulator())
      return {0, 4099};
    if (info().kind == DeviceKind::GPU)
      return {0, 1, 2, 31, 33, 4095, 4096, 4097, 12'288, 100'003, 5'000'011};
    return {0, 1, 2, 31, 33, 4096, 4097, 20'011};
  }
  std::size_t getUsualSize() const { return isSimulator() ? 300 : 9001; }
  /// Each further type costs a compile on most devices, which is slow on a CPU.
  bool triesEveryType() const { return takes("host-function") || info().kind == DeviceKind::GPU; }

  /// Any bits at all.
  template <typename T> std::vector<T> draw(std::size_t count) {
    std::vector<std::uint64_t> words(count * sizeof(T) / 8 + 1);
    std::generate(words.begin(), words.end(), std::ref(random));
    std::vector<T> values(count);
    if (count != 0)
      std::memcpy(static_cast<void *>(values.data()), words.data(), count * sizeof(T));
    return values;
  }

  /// The same, but half are repeats or special values.
  template <typename T> std::vector<T> drawKeys(std::size_t count) {
    using Limits = std::numeric_limits<T>;
    std::vector<T> keys = draw<T>(count), usual = draw<T>(20);
    usual.insert(usual.end(), {T(0), T(1), T(-1), Limits::lowest(), Limits::max()});
    if constexpr (!Limits::is_integer)
      usual.insert(usual.end(),
                   {T(-0.0F), T(INFINITY), T(-INFINITY), T(NAN), T(-NAN), Limits::signaling_NaN(),
                    Limits::denorm_min(), T(-Limits::denorm_min())});
    for (T &key : keys)
      if (random() % 2 != 0)
        key = usual[random() % usual.size()];
    return keys;
  }

  /// A slice that starts at an odd element, between others that must not change.
  template <typename T> DeviceArray<T> unaligned(const std::vector<T> &values) {
    std::vector<T> padded = draw<T>(values.size() + 6);
    std::copy(values.begin(), values.end(), padded.begin() + 3);
    const DeviceArray<T> whole = array(padded);
    for (const std::size_t start : {std::size_t{0}, values.size() + 3})
      guards_.push_back([guard = whole.slice(start, 3),
                         before = std::vector(&padded[start], &padded[start] + 3)] {
        EXPECT_TRUE(holds(guard, before)) << "beside a slice";
      });
    return whole.slice(3, values.size());
  }

  void TearDown() override {
    for (const auto &check : guards_)
      check();
    guards_.clear();
    ArrayTest::TearDown();
  }

  std::mt19937_64 random{22};

private:
  std::vector<std::function<void()>> guards_;
};

} // namespace streamexecutor::test
