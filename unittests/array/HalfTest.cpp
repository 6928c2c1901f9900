// half and bfloat16, alone and as the elements of arrays.
#include "ArrayTest.h"

#include <sstream>

namespace streamexecutor::test {
namespace {

static_assert(std::is_trivial_v<half> && sizeof(half) == 2 && sizeof(bfloat16) == 2);
static_assert(std::is_same_v<decltype(half() * bfloat16()), float>);
static_assert(half(bfloat16(1.5)) == 1.5F && (half(1) += 2) == 3);

using HalfLimits = std::numeric_limits<half>;
static_assert(HalfLimits::max() == 65504 && HalfLimits::lowest() == -65504);
static_assert(HalfLimits::min() == 0x1p-14 && HalfLimits::denorm_min() == 0x1p-24);
static_assert(HalfLimits::epsilon() == 0x1p-10 && HalfLimits::max_digits10 == 5);
static_assert(HalfLimits::min_exponent10 == -4 && HalfLimits::max_exponent10 == 4);
using BFloatLimits = std::numeric_limits<bfloat16>;
static_assert(BFloatLimits::max() == 0x1.fep127 && BFloatLimits::min() == 0x1p-126);
static_assert(BFloatLimits::min_exponent == -125 && BFloatLimits::max_exponent10 == 38);

template <typename T> void expectRoundingAroundEveryTie() {
  using Limits = std::numeric_limits<T>;
  const int unit = 1 << (Limits::digits - 1);
  const auto valueOf = [&](int bits) {
    return std::ldexp(bits < unit ? bits : bits % unit + unit,
                      std::max(bits / unit - 1, 0) + Limits::min_exponent - Limits::digits);
  };
  for (int bits = 0; bits < Limits::infinity().bits; ++bits) {
    const double tie = (valueOf(bits) + valueOf(bits + 1)) / 2;
    ASSERT_EQ(T::fromBits(bits), valueOf(bits));
    ASSERT_EQ(T(-static_cast<float>(tie)).bits, 0x8000 + bits + bits % 2);
    ASSERT_EQ(T(std::nextafter(tie, 0.0)).bits, bits);
    ASSERT_EQ(T(std::nextafter(-tie, -HUGE_VAL)).bits, 0x8000 + bits + 1);
  }
  EXPECT_EQ(T(1e300), HUGE_VALF);
  EXPECT_TRUE(std::isnan(T(NAN)) && std::isnan(Limits::signaling_NaN()));
}

TEST(ShortFloats, NumbersAreRoundedOnceToTheNearest) {
  expectRoundingAroundEveryTie<half>();
  expectRoundingAroundEveryTie<bfloat16>();
  EXPECT_EQ(bfloat16((257LL << 50) + 1), 0x102p50);
  EXPECT_EQ(bfloat16(INT64_MIN), -0x1p63);
}

TEST(ShortFloats, PrintAsFloats) {
  EXPECT_EQ((std::ostringstream() << half(0.1) << ' ' << bfloat16(-3)).str(), "0.0999756 -3");
}

template <typename T> std::vector<int> bitsOf(const std::vector<T> &values) {
  return tabulate(values.size(), [&](int i) { return int{values[i].bits}; });
}

class HalfArrays : public ArrayTest {
protected:
  template <typename To, typename From> void expectCastAsOnTheHost(const std::vector<From> &from) {
    EXPECT_EQ(bitsOf(valuesOf(cast<To>(array(from)))),
              bitsOf(tabulate(from.size(), [&](int i) { return To(from[i]); })));
  }
};
SE_INSTANTIATE_ON_DEVICES(HalfArrays);

TEST_P(HalfArrays, ExpressionsComputeInFloatAndRoundWhenStored) {
  const auto a = array(tabulate(5000, [](int i) { return half(i - 2500); }));
  const auto b = array(tabulate(5000, [](int i) { return bfloat16(i % 200); }));
  const auto exact = [](int i) { return half(i - 2500) * bfloat16(i % 200) * half(0.125F); };
  EXPECT_EQ(valuesOf(a * b * half(0.125F)), tabulate(5000, exact));
  a.assign(a * b * half(0.125F));
  EXPECT_EQ(bitsOf(valuesOf(a)), bitsOf(tabulate(5000, [&](int i) { return half(exact(i)); })));
}

TEST_P(HalfArrays, CastsRoundAsTheHostsTypesDo) {
  const std::vector<float> floats{2049, 2051, 257, -0.0F, 65520, 0x3p-25F, -NAN, 1e-30F};
  expectCastAsOnTheHost<half>(floats);
  expectCastAsOnTheHost<bfloat16>(floats);
  expectCastAsOnTheHost<half>(std::vector<bfloat16>{1e-6F, 1e6F, -3});
  expectCastAsOnTheHost<bfloat16>(std::vector<std::int64_t>{-(257LL << 50) - 1, INT64_MIN, 259});
  if (info().has(Capability::DoublePrecision))
    expectCastAsOnTheHost<half>(std::vector{2049 + 1e-9, -2051 + 1e-9, 1e300, -1e-300});
}

TEST_P(HalfArrays, ReductionsAndScansGiveFloats) {
  const auto x = array(std::vector<half>(5000, 100));
  x.slice(7, 1).assign(half(-100));
  EXPECT_EQ(take(sum(x)), 499'800.0F);
  EXPECT_EQ(take(min(x)), -100.0F);
  EXPECT_EQ(valuesOf(take(prefixSum(x))).back(), 499'800.0F);
  const DeviceScalar<half> mean = sumAsync(x) / 5000;
  EXPECT_EQ(take(mean.toHost()), half(99.96F));
}

TEST_P(HalfArrays, SnippetsNeedNoInclude) {
  if (!takes("cuda-c++"))
    GTEST_SKIP() << info().id << " does not compile CUDA source";
  const auto scale = take(ElementwiseKernel<half *, const bfloat16 *, half>::create(
      device, "half *c, const nv_bfloat16 *a, half k", "c[i] = k * half(a[i])"));
  const auto c = array(std::vector<half>(2));
  scale(stream, c, array(std::vector<bfloat16>{3, -5}), half(0.5F));
  EXPECT_EQ(valuesOf(c), (std::vector<half>{1.5F, -2.5F}));
}

} // namespace
} // namespace streamexecutor::test
