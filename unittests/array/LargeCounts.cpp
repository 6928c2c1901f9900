// More than 2^32 elements. This file is optimised, since on the host its loops are the kernels.
#include "AlgorithmTest.h"

namespace streamexecutor::test {
namespace {

SE_ALGORITHM_SUITE(LargeCounts);

constexpr std::size_t beyond = (std::size_t{1} << 32) + 5, count = beyond + 10'000;

TEST_P(LargeCounts, PositionsHave64Bits) {
  if (isSimulator())
    GTEST_SKIP() << "too slow to interpret";
  // The upper halves are -1 five times, then 0, and then 1.
  EXPECT_EQ(take(argMax(cast<int>(iota<std::size_t>(stream, count, ~std::size_t{4}) >> 32))),
            beyond);
  if (info().kind != DeviceKind::GPU)
    return;
  const auto positions = iota<std::size_t>(stream, count);
  EXPECT_EQ(take(countNonzero(positions)), count - 1);
  EXPECT_EQ(take(sum(where(positions == beyond, randomUniform<unsigned>(stream, count, 1), 0U))),
            valuesOf(randomUniform<unsigned>(stream, 1, 1, beyond))[0]);
  const auto totals = array<std::size_t>({0});
  consumeError(scatterAdd(totals, cast<int>(positions == beyond), 1));
  SE_EXPECT_ERROR(stream.reset(), InvalidArgument, "position 4294967301 is 1");
  EXPECT_EQ(take(totals.at(0)), count - 1);
}

TEST_P(LargeCounts, MeanOfIntegersDoesNotWrapAround) {
  if (info().kind != DeviceKind::GPU && info().platform != "host")
    GTEST_SKIP() << "too slow here";
  EXPECT_NEAR(take(mean(full<int>(stream, count, INT32_MAX))), INT32_MAX, 1);
}

TEST_P(LargeCounts, IndicesHave64Bits) {
  const Expected<DeviceArray<char>> bytes = DeviceArray<char>::empty(stream, count);
  if (!bytes || isSimulator())
    GTEST_SKIP() << "no room for 4 GiB";
  const auto indices = array<std::size_t>({beyond, 5});
  SE_ASSERT_OK(scatter(*bytes, indices, array<char>({1, 2})));
  EXPECT_EQ(take(bytes->at(beyond)), 1);
  EXPECT_EQ(valuesOf(gather(*bytes, indices)), (std::vector<char>{1, 2}));
}

} // namespace
} // namespace streamexecutor::test
