// What expressions and reductions compute.
#include "ArrayTest.h"

#include <climits>
#include <numeric>

/// Outside the library's namespace, so that one text works on floats and on arrays.
namespace formulas {
using namespace std;
constexpr auto smooth = [](const auto &a, const auto &b) {
  return sqrt(a) + cbrt(b) + exp(a) + exp2(b) + expm1(a) + log(a) + log2(a) + log10(a) + log1p(a) +
         sin(a) + cos(b) + tan(a) + asin(a) + acos(a) / a + atan(b) + sinh(a) + cosh(b) + tanh(b) +
         erf(a) + erfc(b);
};
constexpr auto others = [](const auto &a, const auto &b) {
  return floor(b) + 3 * ceil(b) + 7 * trunc(b) + 11 * round(b) + pow(a, b) + atan2(a, b) +
         hypot(a, b) + fmod(b, a) + fmin(a, b) - fmax(a, b) + copysign(a, b) + fma(a, b, 2.0f) +
         abs(b) + fabs(b) + isnan(a);
};
} // namespace formulas

namespace streamexecutor::test {
namespace {

constexpr float infinity = std::numeric_limits<float>::infinity();
constexpr float notANumber = std::numeric_limits<float>::quiet_NaN();

template <typename E, typename T> constexpr bool gives = std::is_same_v<typename E::ElementTy, T>;
using Bytes = DeviceArray<std::uint8_t>;
static_assert(gives<decltype(Bytes() + Bytes()), int>);
static_assert(gives<decltype(Ints() * 1U), unsigned>);
static_assert(gives<decltype(Ints() * Floats()), float>);
static_assert(gives<decltype(2.0 * Floats()), double>);
static_assert(gives<decltype(Ints() << 1L), int>);
static_assert(gives<decltype(Floats() < 1), bool>);
static_assert(gives<decltype(sqrt(Ints())), double>);
static_assert(gives<decltype(where(Ints(), Bytes(), Bytes())), std::uint8_t>);
static_assert(std::is_same_v<decltype(sum(Bytes())), Expected<std::uint64_t>>);
static_assert(std::is_assignable_v<Floats &, decltype(Floats() + 1)>);
static_assert(!std::is_assignable_v<Floats, decltype(Floats() + 1)>, "a slice must not rebind");
static_assert(!std::is_assignable_v<Floats, Floats>);

SE_ARRAY_SUITE(Expressions);

TEST_P(Expressions, RunAsOneKernelWithNoTemporaries) {
  const Floats a = floats({1, 2, 3}), b = floats({10, 20, 30});
  const DeviceStats before = device.getStats();
  const Floats c = 2.0f * a + 3.0f * b;
  EXPECT_EQ(device.getStats().launches - before.launches, 1U);
  EXPECT_EQ(device.getStats().bytesInUse - before.bytesInUse, 3 * sizeof(float));
  EXPECT_EQ(valuesOf(c), (std::vector<float>{32, 64, 96}));
}

TEST_P(Expressions, NewScalarsCompileNothing) {
  const Floats a = floats({1, 2});
  EXPECT_EQ(valuesOf(2.0f * a + 3.0f * a), (std::vector<float>{5, 10}));
  const DeviceStats before = device.getStats();
  EXPECT_EQ(valuesOf(0.5f * a + -4.0f * a), (std::vector<float>{-3.5, -7}));
  EXPECT_EQ(device.getStats().compilations, before.compilations);
  EXPECT_EQ(device.getStats().cacheHits, before.cacheHits);
}

TEST_P(Expressions, NeedNoCompilerOnADeviceThatTakesFunctions) {
  if (!takes("host-function"))
    GTEST_SKIP() << info().id << " takes only source";
  const DeviceStats before = device.getStats();
  EXPECT_EQ(take(sum(-ints({1, 2}) - 7)), -17);
  EXPECT_EQ(device.getStats().compilations + device.getStats().cacheHits,
            before.compilations + before.cacheHits);
}

TEST_P(Expressions, KeptInAutoOwnTheirOperandsAndSeeLaterWrites) {
  const Ints a = ints({1, 2});
  const auto kept = [&] { return a + ints({10, 20}); }();
  const Ints other = ints({-1, -1});
  EXPECT_EQ(valuesOf(kept), (std::vector{11, 22}));
  a.assign(other);
  EXPECT_EQ(valuesOf(kept), (std::vector{9, 19}));
}

TEST_P(Expressions, WriteExactlyTheirSliceAtAnySizeAndAlignment) {
  constexpr std::size_t room = 4200;
  const Ints a = array(countFrom(0, room)), b = array(countFrom(10'000, room));
  for (const std::size_t count : {0, 1, 3, 64, 1023, 1024, 1025, 4097})
    for (const auto &[x, y, z] :
         {std::array{0, 0, 0}, {1, 0, 0}, {0, 0, 3}, {4, 8, 12}, {1, 2, 3}}) {
      const Ints c = take(Ints::zeros(stream, room));
      c.slice(z, count).assign(a.slice(x, count) + b.slice(y, count));
      std::vector<int> expected(room);
      for (int i = 0; i < static_cast<int>(count); ++i)
        expected[z + i] = x + i + 10'000 + y + i;
      ASSERT_EQ(valuesOf(c), expected) << count << " at " << x << ", " << y << ", " << z;
    }
}

TEST_P(Expressions, ReadAnOverlappingOperandAsItWas) {
  constexpr int count = 5000;
  const Ints a = array(countFrom(0, count + 2));
  a.slice(1, count).assign(a.slice(0, count) + a.slice(2, count));
  EXPECT_EQ(valuesOf(a.slice(1, count)), tabulate(count, [](int i) { return 2 * i + 2; }));
  a.slice(2).assign(a.slice(1, count));
  EXPECT_EQ(valuesOf(a.slice(2)), tabulate(count, [](int i) { return 2 * i + 2; }));

  const std::uint64_t launches = device.getStats().launches;
  a += a;
  EXPECT_EQ(device.getStats().launches, launches + 1);
  EXPECT_EQ(valuesOf(a.slice(2)), tabulate(count, [](int i) { return 4 * i + 4; }));
}

TEST_P(Expressions, MixTypesAsCxxDoes) {
  constexpr std::size_t count = 1100;
  const auto small = tabulate(count, [](int i) { return static_cast<std::int8_t>(i * 7); });
  const auto medium = tabulate(count, [](int i) { return static_cast<std::uint16_t>(i * 59); });
  const auto wide = tabulate(count, [](int i) { return (std::int64_t{1} << 40) - i; });
  const auto real = tabulate(count, [](int i) { return static_cast<float>(i) * 0.25f - 99; });
  const auto expected = tabulate(count, [&](int i) {
    return small[i] * medium[i] + wide[i] - static_cast<short>(real[i]) + (small[i] - 1 + 1U) +
           static_cast<bool>(real[i]) + std::int8_t{-3};
  });
  const auto s = array(small);
  const Floats r = array(real);
  EXPECT_EQ(valuesOf(s * array(medium) + array(wide) - cast<short>(r) + (s - 1 + 1U) +
                     cast<bool>(r) + std::int8_t{-3}),
            expected);
}

TEST_P(Expressions, ComputeInDoubleWhereTheDeviceCan) {
  const auto third = floats({1, 2}) / 3.0;
  if (info().has(Capability::DoublePrecision)) {
    EXPECT_EQ(valuesOf(third), (std::vector{1 / 3.0, 2 / 3.0}));
  } else {
    SE_EXPECT_ERROR(DeviceArray(third).toHost(), Unsupported, "double", "2.0f");
    SE_EXPECT_ERROR(stream.reset(), Unsupported, "double");
  }
}

/// Each operation has its own bit or digit, so that one kernel checks them all.
TEST_P(Expressions, CompareAndCombineTruthValues) {
  const auto all = [](const auto &a, const auto &b) {
    return (a == b) | (a != b) << 1 | (a < b) << 2 | (a <= b) << 3 | (a > b) << 4 | (a >= b) << 5 |
           (a && b) << 6 | (a || b) << 7 | (!a) << 8;
  };
  const std::vector<float> a{1, 1, 2, 0, 0, notANumber}, b{1, 2, 1, 0.5, 0, 1};
  EXPECT_EQ(valuesOf(all(array(a), array(b))),
            tabulate(a.size(), [&](int i) { return all(a[i], b[i]); }));

  const auto many = array(tabulate(3000, [](int i) { return i % 3; }));
  const DeviceArray<bool> mask = many > 0;
  EXPECT_EQ(valuesOf(mask), tabulate(3000, [](int i) { return i % 3 > 0; }));
  EXPECT_EQ(take(sum(mask)), 2000);
}

TEST_P(Expressions, IntegerOperationsAreDefinedForEveryInput) {
  const Ints a = ints({7, -7, INT_MIN, 5, INT_MAX}), b = ints({2, 2, -1, 0, 33});
  const auto pick = [&](int k) {
    const Ints which = array(std::vector(5, k));
    return valuesOf(where(
        which < 3, where(which == 0, a / b, where(which == 1, a % b, a << b)),
        where(which == 3, a >> b, where(which == 4, abs(a) * b, (~a & b) ^ max(-a, min(a, b))))));
  };
  EXPECT_EQ(pick(0), (std::vector{3, -3, INT_MIN, 0, INT_MAX / 33}));
  EXPECT_EQ(pick(1), (std::vector{1, -1, 0, 0, INT_MAX % 33}));
  EXPECT_EQ(pick(2), (std::vector{28, -28, 0, 5, -2}));
  EXPECT_EQ(pick(3), (std::vector{1, -2, -1, 5, INT_MAX / 2}));
  EXPECT_EQ(pick(4), (std::vector{14, 14, INT_MIN, 0, INT_MAX - 32}));
  EXPECT_EQ(pick(5), (std::vector{2, 5, -1, 0, 33}));
}

TEST_P(Expressions, MathFunctionsMatchTheStandardLibrary) {
  const std::vector<float> x{0.125f, 0.3f, 0.5f, 0.9f}, y{2.5f, -1.75f, 3.0f, -0.6f};
  const auto expectSame = [&](auto formula) {
    const std::vector<float> actual = valuesOf(formula(array(x), array(y)));
    for (std::size_t i = 0; i < x.size(); ++i)
      EXPECT_NEAR(actual[i], formula(x[i], y[i]), 1e-4) << i;
  };
  expectSame(formulas::smooth);
  expectSame(formulas::others);
}

TEST_P(Expressions, NameBothSizesThatDiffer) {
  const Ints a = ints({1, 2, 3}), b = ints({1, 2, 3, 4});
  const Ints c = a + b;
  SE_EXPECT_ERROR(stream.reset(), InvalidArgument, "3 elements", "has 4");
  SE_EXPECT_ERROR(c.toHost(), InvalidArgument, "3 elements", "has 4");
  SE_EXPECT_ERROR(sum(c), InvalidArgument, "3 elements", "has 4");
  SE_EXPECT_ERROR(dot(a, b), InvalidArgument, "3 elements", "has 4");
  b.assign(a + a);
  SE_EXPECT_ERROR(stream.reset(), InvalidArgument, "destination has 4", "has 3");
  b.assign(a);
  SE_EXPECT_ERROR(stream.reset(), InvalidArgument, "destination has 4", "has 3");
  EXPECT_EQ(valuesOf(b), (std::vector{1, 2, 3, 4}));
}

TEST_P(Expressions, RefuseEmptyHandlesAndSlicesOutOfRange) {
  const Ints a = ints({1, 2, 3});
  SE_EXPECT_ERROR(Ints(Ints() + Ints()).toHost(), InvalidArgument, "array 1 is an empty handle");
  SE_EXPECT_ERROR(Ints(Ints() + a).toHost(), InvalidArgument, "array 1 is an empty handle");
  SE_EXPECT_ERROR(stream.reset(), InvalidArgument, "array 1 is an empty handle");
  a += a.slice(2, 3);
  SE_EXPECT_ERROR(stream.reset(), InvalidArgument, "3 elements at offset 2", "parent's 3");
  SE_EXPECT_ERROR(a.slice(4).toHost(), InvalidArgument, "offset 4");
}

SE_ARRAY_SUITE(Reductions);

TEST_P(Reductions, TakeEveryElementAtAnySizeAndAlignment) {
  const auto values = tabulate(17'000, [](int i) { return static_cast<float>(i * 37 % 101 - 50); });
  const Floats all = array(values);
  for (const std::size_t count : {1, 2, 255, 8191, 8192, 8193, 16'999})
    for (const std::size_t offset : {0, 1}) {
      const std::span part(values.data() + offset, count);
      const Floats a = all.slice(offset, count);
      EXPECT_EQ(take(sum(a)), std::accumulate(part.begin(), part.end(), 0.0f)) << count;
      EXPECT_EQ(take(min(a)), *std::min_element(part.begin(), part.end())) << count;
      EXPECT_EQ(take(max(a)), *std::max_element(part.begin(), part.end())) << count;
    }
}

TEST_P(Reductions, AddIntegersInSixtyFourBits) {
  EXPECT_EQ(take(sum(array(std::vector<std::int8_t>(9000, -128)))), -128 * 9000);
  const Ints large = ints({INT_MAX, INT_MAX});
  EXPECT_EQ(take(dot(large, large)), std::int64_t{2} * INT_MAX * INT_MAX);
}

TEST_P(Reductions, FindExtremesAtTheEndsOfATypesRange) {
  EXPECT_EQ(take(max(array(std::vector<std::int16_t>(5, INT16_MIN)))), INT16_MIN);
  EXPECT_EQ(take(min(array(std::vector<std::uint64_t>(5, UINT64_MAX)))), UINT64_MAX);
  EXPECT_EQ(take(min(floats({infinity}))), infinity);
  EXPECT_EQ(take(max(floats({-infinity}))), -infinity);
}

TEST_P(Reductions, GiveNanIfAnyElementIsNan) {
  for (const std::size_t position : {0, 4000, 8999}) {
    std::vector<float> values(9000, 1);
    values[position] = notANumber;
    const Floats a = array(values);
    EXPECT_TRUE(std::isnan(take(sum(a))) && std::isnan(take(min(a))) && std::isnan(take(max(a))));
    values[position] = infinity;
    EXPECT_EQ(take(sum(array(values))), infinity);
  }
}

TEST_P(Reductions, OfNothingAreZeroOrAnError) {
  const Floats none = floats({});
  EXPECT_EQ(take(sum(none)), 0);
  EXPECT_EQ(take(prefixSum(ints({}))).size(), 0U);
  SE_EXPECT_ERROR(min(none), InvalidArgument, "min", "no elements");
  SE_EXPECT_ERROR(maxAsync(none).toHost(), InvalidArgument, "max", "no elements");
  SE_EXPECT_ERROR(stream.reset(), InvalidArgument, "no elements");
}

TEST_P(Reductions, OfFloatsAreAccurateAndRepeatable) {
  const bool isGpu = info().kind == DeviceKind::GPU;
  const std::size_t count = std::size_t{1} << (isGpu ? 28 : isSimulator() ? 15 : 22);
  const Floats a = take(Floats::empty(stream, count));
  // With equal terms, rounding errors all lean one way.
  for (const float value : {0.1f, 1.9999f, 0.7f}) {
    stream.thenFill(a, value);
    const float total = take(sum(a));
    EXPECT_NEAR(total / (double{value} * static_cast<double>(count)), 1, 1e-6);
    EXPECT_EQ(take(sum(a)), total);
  }
}

TEST_P(Reductions, LeaveAScalarOnTheDeviceWithoutWaiting) {
  const Floats a = floats({1, 3});
  Gate gate(stream);
  const DeviceScalar<float> total = sumAsync(a);
  const DeviceScalar<float> share = maxAsync(a) / total;
  a *= share;
  gate.open();
  EXPECT_EQ(take(total.toHost()), 4);
  EXPECT_EQ(valuesOf(a), (std::vector<float>{0.75, 2.25}));
}

TEST_P(Reductions, PrefixSumsMatchTheStandardLibrary) {
  for (const std::size_t count : {1, 2049, 8192, 17'001}) {
    const auto values = tabulate(count + 1, [](int i) { return INT_MAX - i % 7; });
    const Ints a = array(values).slice(1);
    std::vector<std::int64_t> expected(count);
    std::inclusive_scan(values.begin() + 1, values.end(), expected.begin(), std::plus(), 0L);
    EXPECT_EQ(valuesOf(take(prefixSum(a))), expected) << count;
    std::exclusive_scan(values.begin() + 1, values.end(), expected.begin(), 0L);
    EXPECT_EQ(valuesOf(take(exclusivePrefixSum(a))), expected) << count;
  }
}

TEST_P(Reductions, AndExpressionsTakeMoreThanTwoToThe32Elements) {
  constexpr std::size_t count = (std::size_t{1} << 32) + 5;
  if (info().kind != DeviceKind::GPU || info().maxAllocationBytes < count)
    GTEST_SKIP() << "this needs a GPU with 4 GiB to spare";
  const Bytes a = take(Bytes::zeros(stream, count));
  stream.thenFill(a.slice(count - 2), 7);
  a += 1;
  EXPECT_EQ(valuesOf(a.slice(count - 3)), (std::vector<std::uint8_t>{1, 8, 8}));
  EXPECT_EQ(take(sum(a)), count + 14);

  constexpr std::size_t threeLevels = 8192 * 8192 + 3;
  const auto sums = take(prefixSum(a.slice(0, threeLevels)));
  EXPECT_EQ(take(sums.slice(threeLevels - 1).toHost()).at(0), threeLevels);
}

} // namespace
} // namespace streamexecutor::test
