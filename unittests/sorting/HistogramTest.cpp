#include "SortingTest.h"

#include <cfloat>

namespace streamexecutor::test {
namespace {

class Histograms : public SortingTest {
protected:
  __extension__ using Wide = __int128;

  template <typename T, typename Bound>
  void check(const std::vector<T> &values, std::size_t bins, Bound low, Bound high) {
    Positions expected(bins);
    for (const T x : values) {
      if constexpr (std::is_integral_v<T> && std::is_integral_v<Bound>) {
        if (Wide{x} >= low && Wide{x} < high)
          ++expected[(Wide{x} - low) * bins / (Wide{high} - low)];
      } else if (const double y = x; y >= low && y < high) {
        ++expected[std::min<std::size_t>((y - low) * bins / (double(high) - low), bins - 1)];
      }
    }
    EXPECT_TRUE(holds(take(histogram(unaligned(values), bins, low, high)), expected))
        << typeid(T).name() << ", " << bins << " bins from " << low << " to " << high;
  }

  /// Values on and beside the edges of the bins.
  template <typename T, typename Bound> void checkEdges(std::size_t bins, Bound low, Bound high) {
    std::vector<T> values = drawKeys<T>(100);
    for (std::size_t edge = 0; edge <= bins; edge += 1 + bins / 100) {
      for (const int step : {-1, 0, 1}) {
        if constexpr (std::is_integral_v<T>) {
          values.push_back(T(low + (Wide{high} - low) * edge / bins + step));
        } else {
          const auto x = T(low + (high - low) * edge / bins);
          values.push_back(step == 0 ? x : std::nextafter(x, T(step * INFINITY)));
        }
      }
    }
    check(values, bins, low, high);
  }
};
SE_INSTANTIATE_ON_DEVICES(Histograms);

TEST_P(Histograms, LeaveOutTheUpperBoundAndNans) {
  const Floats x = floats({-0.0F, 0.4F, 0.5F, 1.9F, 2, -1, NAN, INFINITY, -INFINITY});
  EXPECT_EQ(valuesOf(take(histogram(x, 4, 0, 2))), (Positions{2, 1, 0, 1}));
  EXPECT_EQ(valuesOf(take(histogram(-x, 2, -2.0F, 2.0F))), (Positions{4, 2}));
}

TEST_P(Histograms, CountEveryElementAtEverySize) {
  for (const std::size_t count : getSizes()) {
    check(draw<std::uint8_t>(count), 256, 0, 256);
    check(tabulate(count, [&](int) { return float(random() % 1100) / 1024; }), 64, 0, 1);
  }
}

TEST_P(Histograms, HaveExactEdgesForIntegers) {
  for (const std::size_t bins : {1, 7, 1000, 4096, 4097, 100'000}) {
    checkEdges<int>(bins, -50, 951);
    checkEdges<int>(bins, INT32_MIN, INT32_MAX);
    checkEdges<std::int64_t>(bins, INT64_MIN, INT64_MAX);
    checkEdges<std::uint64_t>(bins, UINT64_MAX - random() % (1UL << 50), UINT64_MAX);
  }
}

TEST_P(Histograms, AreExactOverTheWholeRangeOf64Bits) {
  const std::vector<std::int64_t> ends{INT64_MIN, -1, 0, INT64_MAX};
  EXPECT_EQ(valuesOf(take(histogram(unaligned(ends), 2, -0x1p63, 0x1p63))), (Positions{2, 2}));
  const std::vector<std::uint64_t> thirds{UINT64_MAX / 3, UINT64_MAX / 3 + 1, UINT64_MAX};
  EXPECT_EQ(valuesOf(take(histogram(unaligned(thirds), 3, 0, 0x1p64))), (Positions{1, 1, 1}));
}

TEST_P(Histograms, TakeBoundsThatTheElementsCannotHold) {
  const std::vector<std::int8_t> bytes = draw<std::int8_t>(500);
  check(bytes, 9, -1000, 100);
  check(bytes, 3, 200, 300);
  check(draw<std::uint8_t>(500), 5, -100, 1000);
  check(drawKeys<std::uint64_t>(500), 6, -(std::int64_t{1} << 40), INT64_MAX);
  check(bytes, 4, -0.5, 15.5);
}

TEST_P(Histograms, HaveTheEdgesOfDoublesForFloats) {
  SE_REQUIRE_CAPABILITY(DoublePrecision);
  for (const std::size_t bins : {3, 10, 4097, 3'000'000}) {
    checkEdges<float>(bins, 0.0, 147.0);
    checkEdges<float>(bins, -0.7, 0.1);
    checkEdges<float>(bins % 97, 1e6 + 0.01, 1e6 + 2);
    checkEdges<float>(bins % 97, -double{FLT_MAX}, double{FLT_MAX});
  }
  checkEdges<float>(7, 0.0, 1e-40);
  check(drawKeys<float>(500), 7, -1e300, 1e300);
  if (triesEveryType()) {
    checkEdges<double>(1000, -0.7, 0.1);
    check(drawKeys<half>(500), 11, -3.0, 1000.0);
  }
}

TEST_P(Histograms, RefuseBadBinsAndRanges) {
  const Floats x = floats({1});
  SE_EXPECT_ERROR(histogram(x, 0, 0, 1), InvalidArgument, "histogram", "and 0 were");
  SE_EXPECT_ERROR(histogram(x, -1, 0, 1), InvalidArgument, "18446744073709551615");
  SE_EXPECT_ERROR(histogram(x, 2, 5, 5), InvalidArgument, "from 5 to 5");
  SE_EXPECT_ERROR(histogram(ints({1}), 2, 7, -3), InvalidArgument, "from 7 to -3");
  SE_EXPECT_ERROR(histogram(x, 2, NAN, 1), InvalidArgument, "nan");
  SE_EXPECT_ERROR(histogram(x, 2, 0, INFINITY), InvalidArgument, "inf");
  SE_EXPECT_ERROR(histogram(x, 2, -DBL_MAX, DBL_MAX), InvalidArgument, "double");
}

} // namespace
} // namespace streamexecutor::test
