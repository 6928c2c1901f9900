// argMin and its kin, the newer math functions, and reading and printing.
#include "AlgorithmTest.h"

#include <cmath>
#include <iomanip>
#include <sstream>

namespace streamexecutor::test {
namespace {

SE_ALGORITHM_SUITE(AlgorithmStatistics);

TEST_P(AlgorithmStatistics, ExtremesAreTheFirstOfTheirValue) {
  for (const std::size_t count : getSizes()) {
    for (const std::size_t limit : {1, 300, 1'000'000}) {
      if (count == 0)
        continue;
      const std::vector<int> values = randomInts(count, limit);
      const std::vector<float> reals(values.begin(), values.end());
      EXPECT_EQ(take(argMin(unaligned(values))), std::ranges::min_element(values) - values.begin());
      EXPECT_EQ(take(argMaxAsync(unaligned(reals)).toHost()),
                std::ranges::max_element(reals) - reals.begin());
    }
  }
}

TEST_P(AlgorithmStatistics, TheFirstNanIsTheExtreme) {
  std::vector<float> values(9000, -INFINITY);
  EXPECT_EQ(take(argMax(floats(values))), 0U);
  values[700] = -0.0f;
  values[701] = values[8500] = 0.0f;
  EXPECT_EQ(take(argMax(floats(values))), 700U);
  values[3] = INFINITY;
  for (const std::size_t position : {8999, 8200, 1500, 1499}) {
    values[position] = position % 2 ? NAN : -NAN;
    EXPECT_EQ(take(argMax(floats(values))), position);
  }
  EXPECT_EQ(take(argMin(floats(values))), 1499U);
}

TEST_P(AlgorithmStatistics, CountsAgreeWithTheStandardLibrary) {
  for (const std::size_t count : getSizes()) {
    for (const int usual : {0, -256}) {
      std::vector<int> values(count, usual);
      if (count > 0 && random() % 3 > 0)
        values[random() % count] = -256 - usual;
      const Ints a = unaligned(values);
      const std::size_t zeros = std::ranges::count(values, 0);
      EXPECT_EQ(take(any(a)), zeros < count);
      EXPECT_EQ(take(all(a)), zeros == 0);
      EXPECT_EQ(take(countNonzero(a)), count - zeros);
      EXPECT_EQ(take(anyAsync(a).toHost()), zeros < count);
      EXPECT_EQ(take(allAsync(a).toHost()), zeros == 0);
      EXPECT_EQ(take(countNonzeroAsync(a).toHost()), count - zeros);
    }
  }
}

TEST_P(AlgorithmStatistics, TheMeanOfIntegersIsADouble) {
  const std::vector<int> values = randomInts(getSizes().back(), INT32_MAX);
  const double expected =
      std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  EXPECT_EQ(take(mean(unaligned(values))), expected);
  EXPECT_EQ(take(meanAsync(floats({1, 2, 4, 8})).toHost()), 3.75f);
  SE_REQUIRE_CAPABILITY(DoublePrecision);
  EXPECT_EQ(take(meanAsync(array<std::int64_t>({INT64_MAX, INT64_MAX})).toHost()), 0x1p63);
}

TEST_P(AlgorithmStatistics, NoElementsHaveNoExtremeAndNoMean) {
  SE_EXPECT_ERROR(argMin(ints({})), InvalidArgument, "argMin", "no elements");
  SE_EXPECT_ERROR(mean(ints({})), InvalidArgument, "mean", "no elements");
  SE_EXPECT_ERROR(meanAsync(floats({})).toHost(), InvalidArgument, "mean", "no elements");
  SE_EXPECT_ERROR(stream.reset(), InvalidArgument, "mean");
}

TEST_P(AlgorithmStatistics, ReplaysSeeNewValuesAndUpdatesNewSizes) {
  const Ints a = ints(countFrom(1, 9000));
  DeviceScalar<std::size_t> least;
  DeviceScalar<bool> hasNoZero;
  const auto record = [&](std::size_t count) {
    return [&, count](Stream &s) {
      const Ints own = take(a.to(s)).slice(0, count);
      least = argMinAsync(own);
      hasNoZero = allAsync(own);
      own.assign(iota<int>(s, count, -5) * full<short>(s, count, -1) + own);
    };
  };
  const auto replay = [&](const Graph &graph) {
    stream.thenLaunchGraph(graph);
    return std::pair(take(take(least.to(stream)).toHost()),
                     take(take(hasNoZero.to(stream)).toHost()));
  };
  Graph graph = take(device.createGraph(record(3)));
  EXPECT_EQ(replay(graph), std::pair(std::size_t{0}, true));
  SE_ASSERT_OK(graph.update(record(9000)));
  EXPECT_EQ(replay(graph), std::pair(std::size_t{3}, true));
  stream.thenFill(a.slice(8999), 0);
  EXPECT_EQ(replay(graph), std::pair(std::size_t{8999}, false));
}

TEST_P(AlgorithmStatistics, ClampRsqrtAndIsfiniteFollowTheirNames) {
  using std::clamp, std::isfinite; // These must not get in the way.
  const Floats x = floats({-INFINITY, 0.25f, 4, 100, NAN}), low = floats({1, 1, 1, 1, 1});
  const Floats high = floats({16, 16, 16, 16, 16});
  const std::vector<float> roots = valuesOf(rsqrt(clamp(x, low, high)));
  for (int i = 0; const float root : {1.0f, 1.0f, 0.5f, 0.25f})
    EXPECT_FLOAT_EQ(roots[i++], root);
  EXPECT_TRUE(std::isnan(roots[4]));
  const Ints k = ints({-9, 0, 3, 4, 9});
  EXPECT_EQ(valuesOf(clamp(k, -1, 3) * 10 + isfinite(x) + 2 * isfinite(k)),
            (std::vector{-8, 3, 33, 33, 32}));
}

TEST_P(AlgorithmStatistics, ClampTakesNegativeNumbersAsBelowUnsignedOnes) {
  const Ints k = ints({-9, 2, 9});
  EXPECT_EQ(valuesOf(clamp(k, 1U, 3U) * 10 + clamp(cast<unsigned>(k * k), -5, 7)),
            (std::vector{17U, 24U, 37U}));
}

TEST_P(AlgorithmStatistics, OneElementIsReadAlone) {
  const Ints a = ints(countFrom(0, 2000)).slice(5);
  const std::uint64_t before = device.getStats().bytesD2H;
  EXPECT_EQ(take(a.at(1994)), 1999);
  EXPECT_EQ(device.getStats().bytesD2H - before, sizeof(int));
  SE_EXPECT_ERROR(a.at(1995), InvalidArgument, "is 1995", "1995 elements");
  SE_EXPECT_ERROR(Ints().at(0), InvalidArgument, "empty handle");
}

TEST_P(AlgorithmStatistics, ArraysPrint) {
  std::ostringstream out;
  out << ints({}) << array<std::int8_t>({65, -1}) << ints(countFrom(0, 1001))
      << gather(ints({4, 5}), ints({1})) << std::setprecision(2) << std::setw(4)
      << floats({1.234f, 2}) << take(DeviceScalar<int>::fromHost(stream, 7));
  EXPECT_EQ(out.str(), "[][65, -1][0, 1, 2, ..., 998, 999, 1000][5][ 1.2,    2]7");
  out << Ints();
  EXPECT_NE(out.str().find("7<InvalidArgument: "), std::string::npos);
}

} // namespace
} // namespace streamexecutor::test
