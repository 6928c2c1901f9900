// gather, scatter and scatterAdd, with indices that are in range.
#include "AlgorithmTest.h"

#include <streamexecutor/VectorTypes.h>

namespace streamexecutor::test {
namespace {

SE_ALGORITHM_SUITE(AlgorithmIndexing);

TEST_P(AlgorithmIndexing, GatherReadsEachIndex) {
  for (const std::size_t count : getSizes()) {
    const std::vector<int> source = randomInts(1 + random() % 5000, 1000);
    const std::vector<int> indices = randomInts(count, source.size());
    EXPECT_EQ(valuesOf(gather(unaligned(source), unaligned(indices))),
              tabulate(count, [&](int i) { return source[indices[i]]; }));
  }
  EXPECT_EQ(valuesOf(gather(ints({}), ints({}))), std::vector<int>());
}

TEST_P(AlgorithmIndexing, GatherFusesWithGathersAndScans) {
  const std::size_t count = 8200;
  const std::vector<int> source = randomInts(50, 50), indices = randomInts(count, 50);
  const Ints a = ints(source);
  std::vector expected =
      tabulate(count, [&](int i) -> std::int64_t { return source[source[indices[i]]] + i; });
  std::partial_sum(expected.begin(), expected.end(), expected.begin());
  EXPECT_EQ(
      valuesOf(take(prefixSum(gather(a, gather(a, ints(indices))) + iota<int>(stream, count)))),
      expected);
}

TEST_P(AlgorithmIndexing, GatherAtAScalarIsAScalar) {
  const DeviceScalar<int> found = gather(ints({10, 20, 30}), argMinAsync(ints({5, 3, 4})));
  EXPECT_EQ(take(found.toHost()), 20);
}

TEST_P(AlgorithmIndexing, ScatterWritesOnlyItsIndices) {
  for (const std::size_t count : getSizes()) {
    std::vector<int> expected = randomInts(count + 9, 1000), indices = countFrom(0, count + 9);
    std::ranges::shuffle(indices, random);
    indices.resize(count);
    const std::vector<int> values = randomInts(count, 1000);
    const Ints a = unaligned(expected);
    SE_ASSERT_OK(scatter(a, unaligned(indices), unaligned(values)));
    for (std::size_t i = 0; i < count; ++i)
      expected[indices[i]] = values[i];
    EXPECT_EQ(valuesOf(a), expected);
  }
}

TEST_P(AlgorithmIndexing, OverlappingOperandsAreReadAsTheyWere) {
  const std::size_t count = getSizes().back();
  std::vector<int> order = countFrom(0, count);
  std::ranges::shuffle(order, random);
  const std::vector twice = tabulate(count, [&](int i) { return order[order[i]]; });
  Ints a = ints(order);
  EXPECT_EQ(valuesOf(a.assign(gather(a, a))), twice);
  a = ints(order);
  a = gather(a, ints(order));
  EXPECT_EQ(valuesOf(a), twice);
  SE_ASSERT_OK(scatter(a, ints(order), a));
  EXPECT_EQ(valuesOf(a), order);
  SE_ASSERT_OK(scatterAdd(a, a, a));
  EXPECT_EQ(valuesOf(a), tabulate(count, [&](int i) { return order[i] + i; }));
}

class AlgorithmSums : public AlgorithmTest {
protected:
  /// The sums are exact in any order. Small outputs take another path than large ones.
  template <typename T> void compareScatterAdd(T scale) {
    for (const std::size_t size : {1, 7, 100, 2048, 2049, 30'000}) {
      const std::size_t count = isSimulator() ? 1031 : 20'000 + random() % 100;
      const std::vector<int> indices = randomInts(count, size);
      const auto next = [&](int) {
        return static_cast<T>((static_cast<T>(random() % 9) - 3) * scale);
      };
      const std::vector<T> values = tabulate(count, next);
      std::vector<T> expected = tabulate(size, next);
      const DeviceArray<T> totals = unaligned(expected);
      SE_ASSERT_OK(scatterAdd(totals, unaligned(indices), unaligned(values)));
      for (std::size_t i = 0; i < count; ++i)
        expected[indices[i]] += values[i];
      EXPECT_EQ(valuesOf(totals), expected);
    }
  }
};
SE_INSTANTIATE_ON_DEVICES(AlgorithmSums);

TEST_P(AlgorithmSums, ScatterAddAddsEveryValue) {
  compareScatterAdd(1);
  compareScatterAdd(0.25f);
  compareScatterAdd<std::int64_t>(0x1'9000'0001);
  compareScatterAdd<std::uint8_t>(1);
  SE_REQUIRE_CAPABILITY(DoublePrecision);
  compareScatterAdd(0.25);
}

TEST_P(AlgorithmIndexing, StructsMoveWhole) {
  const auto make = [](int i) { return int3{i, -i, 2 * i}; };
  const std::size_t count = getSizes().back();
  const std::vector<int> indices = randomInts(count, 100);
  const DeviceArray<int3> source = unaligned(tabulate(100, make));
  EXPECT_EQ(valuesOf(gather(source, ints(indices))),
            tabulate(count, [&](int i) { return make(indices[i]); }));

  SE_ASSERT_OK(scatter(source, ints(indices), array(tabulate(count, make))));
  int place = 0;
  for (const int3 &stored : valuesOf(source)) {
    ASSERT_EQ(stored, make(stored.x));
    EXPECT_EQ(indices.at(stored.x), place++);
  }
  SE_EXPECT_ERROR(gather(source, ints({0, 100})).toHost(), InvalidArgument, "position 1 is 100,");
  SE_EXPECT_ERROR(stream.reset(), InvalidArgument, "gather");
}

TEST_P(AlgorithmIndexing, SizesAndDevicesThatDifferAreNamed) {
  const Ints a = ints({1, 2, 3, 4, 5}), two = ints({0, 1});
  SE_EXPECT_ERROR(scatter(a, two, ints({7, 8, 9})), InvalidArgument, "scatter", "has 2", "has 3");
  SE_EXPECT_ERROR(scatterAdd(Ints(), two, two), InvalidArgument, "scatterAdd", "empty handle");
  for (const Device &other : getOtherDevices()) {
    const Ints far = take(two.to(take(other.createStream())));
    SE_EXPECT_ERROR(scatter(a, far, two), InvalidArgument, info().id, other.getInfo().id);
    SE_EXPECT_ERROR(sum(gather(far, two)), InvalidArgument, info().id, other.getInfo().id);
  }
  EXPECT_EQ(valuesOf(a), countFrom(1, 5));
}

TEST_P(AlgorithmIndexing, WorkIsOrderedAcrossStreamsAndDoesNotWait) {
  const Ints a = ints({0, 0, 0}), indices = ints({2, 0}), values = ints({7, 8});
  const Ints otherIndices = take(indices.to(take(device.createStream())));
  Gate gate(stream);
  SE_ASSERT_OK(scatter(a, indices, values));
  const Ints between = gather(a, otherIndices);
  SE_ASSERT_OK(scatterAdd(a, indices, values));
  const DeviceScalar<std::size_t> least = argMinAsync(take(a.to(between.getStream())));
  gate.open();
  EXPECT_EQ(valuesOf(between), (std::vector{7, 8}));
  EXPECT_EQ(take(least.toHost()), 1U);
  EXPECT_EQ(valuesOf(a), (std::vector{16, 0, 14}));
}

} // namespace
} // namespace streamexecutor::test
