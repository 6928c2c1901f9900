// More than 2^32 elements. This needs up to 20 GB, so it runs unasked only on a large CUDA device.
// SE_LARGE_TESTS=1 runs it on any.
#include "SortingTest.h"

namespace streamexecutor::test {
namespace {

class LargeSorts : public SortingTest {
protected:
  using Bytes = DeviceArray<std::uint8_t>;
  static constexpr std::size_t far = std::size_t{1} << 32, count = far + 100'003;

  void SetUp() override {
    SortingTest::SetUp();
    if (!std::getenv("SE_LARGE_TESTS") && (!takes("cubin") || info().totalMemoryBytes < 8 * far))
      GTEST_SKIP() << "set SE_LARGE_TESTS=1 to run it on " << info().id;
  }

  /// All 7, but for a 9 at the start and `3, 200, 3` past 2^32.
  Bytes makeKeys() {
    Bytes keys = take(Bytes::empty(stream, count));
    stream.thenFill(keys, 7).thenFill(keys.slice(0, 1), 9);
    stream.thenFill(keys.slice(far + 10, 3), 3).thenFill(keys.slice(far + 11, 1), 200);
    return keys;
  }
};
SE_INSTANTIATE_ON_DEVICES(LargeSorts);

TEST_P(LargeSorts, MoveValuesAndAreSearched) {
  const Bytes keys = makeKeys(), values = take(Bytes::zeros(stream, count));
  stream.thenCopyH2D(std::vector<std::uint8_t>{1, 2, 3, 4}, values.slice(far + 10, 4));
  SE_ASSERT_OK(sortByKey(keys, values));
  EXPECT_TRUE(holds(keys.slice(0, 3), {3, 3, 7}));
  EXPECT_TRUE(holds(keys.slice(count - 3), {7, 9, 200}));
  EXPECT_TRUE(holds(values.slice(0, 3), {1, 3, 0}));
  EXPECT_TRUE(holds(values.slice(far + 10, 3), {0, 4, 0}));
  EXPECT_TRUE(holds(values.slice(count - 2), {0, 2}));
  EXPECT_EQ(valuesOf(take(lowerBound(keys, array<std::uint8_t>({7, 9, 200, 201})))),
            (Positions{2, count - 2, count - 1, count}));
  SE_ASSERT_OK(sort(keys, Order::Descending));
  EXPECT_TRUE(holds(take(unique(keys)), {200, 9, 7, 3}));
}

TEST_P(LargeSorts, AreCountedAndCompacted) {
  const Bytes keys = makeKeys();
  EXPECT_EQ(valuesOf(take(histogram(keys, 3, 0, 12))), (Positions{2, count - 4, 1}));
  const auto runs = take(sumByKey(keys, keys));
  EXPECT_TRUE(holds(runs.first, {9, 7, 3, 200, 3, 7}));
  EXPECT_TRUE(holds(runs.second, {9, 7 * (far + 9), 3, 200, 3, 7 * (count - far - 13)}));
  const Bytes most = take(copyIf(keys, keys > 3));
  ASSERT_EQ(most.size(), count - 2);
  EXPECT_TRUE(holds(most.slice(far + 9, 3), {7, 200, 7}));
}

} // namespace
} // namespace streamexecutor::test
