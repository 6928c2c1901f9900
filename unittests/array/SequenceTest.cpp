// iota, full and random numbers.
#include "AlgorithmTest.h"

#include <cmath>

namespace streamexecutor::test {
namespace {

SE_ALGORITHM_SUITE(AlgorithmSequences);

using Block = std::array<std::uint32_t, 4>;

/// Philox4x32-10 with its whole counter, which the library does not expose.
Block philox(Block counter, std::array<std::uint32_t, 2> key) {
  for (std::uint32_t round = 0; round < 10; ++round) {
    const std::uint64_t p = counter[0] * 0xD2511F53ULL, q = counter[2] * 0xCD9E8D57ULL;
    counter = {static_cast<std::uint32_t>(q >> 32) ^ counter[1] ^ (key[0] + round * 0x9E3779B9),
               static_cast<std::uint32_t>(q),
               static_cast<std::uint32_t>(p >> 32) ^ counter[3] ^ (key[1] + round * 0xBB67AE85),
               static_cast<std::uint32_t>(p)};
  }
  return counter;
}

std::uint32_t getWord(std::uint64_t seed, std::uint64_t place) {
  const auto low = [](std::uint64_t x) { return static_cast<std::uint32_t>(x); };
  return philox({low(place / 4), low(place / 4 >> 32)}, {low(seed), low(seed >> 32)})[place % 4];
}
std::uint64_t getLongWord(std::uint64_t seed, std::uint64_t place) {
  return getWord(seed, 2 * place) | std::uint64_t{getWord(seed, 2 * place + 1)} << 32;
}
float getUnit(std::uint64_t seed, std::uint64_t place) {
  return std::ldexp(static_cast<float>(getWord(seed, place) >> 8), -24);
}

// The vectors are those of Random123's tests/kat_vectors.
TEST_P(AlgorithmSequences, PhiloxGivesItsPublishedVectors) {
  const Block ofZeros{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8};
  EXPECT_EQ(philox({}, {}), ofZeros);
  EXPECT_EQ(philox({~0U, ~0U, ~0U, ~0U}, {~0U, ~0U}),
            (Block{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}));
  EXPECT_EQ(philox({0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344}, {0xa4093822, 0x299f31d0}),
            (Block{0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}));
  EXPECT_EQ(valuesOf(randomUniform<std::uint32_t>(stream, 4, 0)),
            std::vector(ofZeros.begin(), ofZeros.end()));
}

TEST_P(AlgorithmSequences, UniformValuesDependOnlyOnSeedAndPlace) {
  for (const std::size_t count : getSizes()) {
    const std::uint64_t seed = random(), skip = count % 2 ? random() / 2 : random() / 8 * 4;
    const auto words = take(DeviceArray<std::uint32_t>::empty(stream, count + 3));
    EXPECT_EQ(valuesOf(words.slice(random() % 4, count)
                           .assign(randomUniform<std::uint32_t>(stream, count, seed, skip))),
              tabulate(count, [&](int i) { return getWord(seed, skip + i); }));
    EXPECT_EQ(valuesOf(randomUniform<float>(stream, count, seed, skip)),
              tabulate(count, [&](int i) { return getUnit(seed, skip + i); }));
  }
}

TEST_P(AlgorithmSequences, WideAndNarrowValuesMix) {
  constexpr std::size_t count = 1100;
  EXPECT_EQ(valuesOf(randomUniform<std::uint64_t>(stream, count, 5) ^
                     randomUniform<std::uint8_t>(stream, count, 6) ^
                     (randomUniform<bool>(stream, count, 7) << 8)),
            tabulate(count, [&](int i) -> std::uint64_t {
              return getLongWord(5, i) ^ (getWord(6, i) & 0xff) ^ (getWord(7, i) & 1) << 8;
            }));
  SE_REQUIRE_CAPABILITY(DoublePrecision);
  EXPECT_EQ(valuesOf(randomUniform<double>(stream, count, 5, 2)), tabulate(count, [&](int i) {
              return std::ldexp(static_cast<double>(getLongWord(5, i + 2) >> 11), -53);
            }));
}

TEST_P(AlgorithmSequences, HalvesStayBelowOne) {
  const std::vector<half> values = valuesOf(randomUniform<half>(stream, 9000, 1));
  EXPECT_EQ(std::ranges::min(values), 0.0f);
  EXPECT_EQ(std::ranges::max(values), 2047.0f / 2048);
}

TEST_P(AlgorithmSequences, AnOperandThatIsNamedTwiceHasTheSameValues) {
  constexpr std::size_t count = 8300;
  const auto countInside = [&](std::uint64_t seed, std::uint64_t skip) {
    const auto x = randomUniform<float>(stream, count, 1);
    const auto y = randomUniform<float>(stream, count, seed, skip);
    std::size_t inside = 0;
    for (std::size_t i = 0; i < count; ++i) {
      const float a = getUnit(1, i), b = getUnit(seed, skip + i);
      inside += (a < b) == (b < 1 - a);
    }
    EXPECT_EQ(take(countNonzero((x < y) == (y < 1.0f - x))), inside);
  };
  countInside(1, 0);
  countInside(2, 0);
  countInside(1, 4);
  countInside(1, 1);
}

template <typename T> void expectNormal(const std::vector<T> &x, const std::vector<T> &other) {
  const auto count = static_cast<double>(x.size());
  std::vector<T> sorted = x;
  std::ranges::sort(sorted);
  double distance = 0, withOther = 0, withNext = 0;
  for (std::size_t i = 0; i < x.size(); ++i) {
    const double below = std::erfc(-sorted[i] / std::sqrt(2.0)) / 2;
    distance = std::max(distance, std::abs(below - static_cast<double>(i) / count));
    withOther += x[i] * other[i];
    withNext += x[i] * x[(i + 1) % x.size()];
  }
  EXPECT_LT(distance, 2 / std::sqrt(count)); // Kolmogorov and Smirnov's test, at 0.1%.
  EXPECT_LT(std::abs(withOther), 4 * std::sqrt(count));
  EXPECT_LT(std::abs(withNext), 4 * std::sqrt(count));
}

TEST_P(AlgorithmSequences, NormalValuesAreNormalAndIndependent) {
  const std::size_t count = isSimulator() ? 1100 : 50'000;
  const std::vector<float> values = valuesOf(randomNormal<float>(stream, count, 1));
  expectNormal(values, valuesOf(randomNormal<float>(stream, count, 2)));
  const Block words = philox({1, 0, 1, 0}, {1, 0});
  EXPECT_NEAR(values[7],
              std::sqrt(-2 * std::log(std::ldexp(words[2] + 0.5, -32))) *
                  std::sin(2 * M_PI * std::ldexp(words[3] >> 8, -24)),
              1e-5);
  EXPECT_NEAR(valuesOf(randomNormal<float>(stream, 1, 1, 7))[0], values[7], 1e-5);
  SE_REQUIRE_CAPABILITY(DoublePrecision);
  expectNormal(valuesOf(randomNormal<double>(stream, count, 1)),
               valuesOf(randomNormal<double>(stream, count, 2)));
}

TEST_P(AlgorithmSequences, IotaAndFullFuseWithArrays) {
  for (const std::size_t count : getSizes()) {
    const Ints a = unaligned(countFrom(0, count));
    const std::uint64_t launches = device.getStats().launches;
    EXPECT_EQ(valuesOf(iota<int>(stream, count, -5) * full<short>(stream, count, 3) + a),
              tabulate(count, [](int i) { return (i - 5) * 3 + i; }));
    EXPECT_EQ(device.getStats().launches - launches, count > 0);
  }
  EXPECT_EQ(valuesOf(iota<std::uint8_t>(stream, 3, 254) + iota<float>(stream, 3, 0.5f)),
            (std::vector{254.5f, 256.5f, 2.5f}));
}

TEST_P(AlgorithmSequences, SizesAndDevicesThatDifferAreNamed) {
  SE_EXPECT_ERROR(sum(iota<int>(stream, 7) + ints({1, 2})), InvalidArgument, "has 7", "has 2");
  SE_EXPECT_ERROR(sum(iota<int>(Stream(), 2) + ints({1, 2})), InvalidArgument, "iota", "Stream");
  for (const Device &other : getOtherDevices())
    SE_EXPECT_ERROR(sum(iota<int>(take(other.createStream()), 2) + ints({1, 2})), InvalidArgument,
                    info().id, other.getInfo().id);
}

} // namespace
} // namespace streamexecutor::test
