// copyIf, unique and sumByKey, against the standard library.
#include "SortingTest.h"

#include <climits>

namespace streamexecutor::test {
namespace {

class Compactions : public SortingTest {
protected:
  /// Keeps about one element in `rarity`.
  template <typename T> void checkCopy(std::size_t count, int rarity) {
    const std::vector<T> values = draw<T>(count);
    const std::vector<int> dice = tabulate(count, [&](int) { return int(random() % rarity); });
    Positions kept;
    for (std::size_t i = 0; i < count; ++i)
      if (dice[i] == 0)
        kept.push_back(i);
    const Ints condition = rarity % 2 ? unaligned(dice) : array(dice);
    EXPECT_TRUE(holds(take(copyIf(unaligned(values), condition == 0)), pick(values, kept)));
  }

  /// Runs of about `length` keys.
  template <typename Key> std::vector<Key> drawRuns(std::size_t count, std::size_t length) {
    std::vector<Key> keys = drawKeys<Key>(count);
    for (std::size_t i = 1; i < count; ++i)
      if (random() % length != 0)
        keys[i] = keys[i - 1];
    return keys;
  }

  template <typename Key> void checkUnique(std::size_t count) {
    std::vector<Key> keys = drawRuns<Key>(count, 2);
    const DeviceArray<Key> given = unaligned(keys);
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
    EXPECT_TRUE(holds(take(unique(given)), keys)) << typeid(Key).name();
  }

  /// The values are small whole numbers, so their sums are exact in any order.
  template <typename Value> void checkSums(std::size_t count, std::size_t length) {
    const std::vector<int> keys = drawRuns<int>(count, length);
    const auto values = tabulate(count, [&](int) { return Value(int(random() % 7) - 3); });
    std::vector<int> starts;
    std::vector<SumType<Value>> sums;
    for (std::size_t i = 0; i < count; ++i) {
      if (i == 0 || keys[i] != keys[i - 1]) {
        starts.push_back(keys[i]);
        sums.push_back(0);
      }
      sums.back() += values[i];
    }
    const auto runs = take(sumByKey(unaligned(keys), unaligned(values)));
    EXPECT_TRUE(holds(runs.first, starts));
    EXPECT_TRUE(holds(runs.second, sums)) << typeid(Value).name() << ", runs of " << length;
  }
};
SE_INSTANTIATE_ON_DEVICES(Compactions);

TEST_P(Compactions, CopyAllSomeOrNoneAtEverySize) {
  for (const std::size_t count : getSizes())
    for (const int rarity : {1, 2, 1000})
      checkCopy<int>(count, rarity);
}

TEST_P(Compactions, CopyElementsOfAnyType) {
  checkCopy<Triple>(getUsualSize(), 3);
  checkCopy<std::uint8_t>(getUsualSize(), 2);
  if (triesEveryType()) {
    checkCopy<Record>(getUsualSize(), 2);
    checkCopy<half>(getUsualSize(), 3);
  }
}

TEST_P(Compactions, TakeExpressionsAndAnyCondition) {
  const Floats x = floats({0.5F, 0, -2, -0.0F, 3});
  EXPECT_EQ(valuesOf(take(copyIf(-x, x))), (std::vector{-0.5F, 2.0F, -3.0F}));
  EXPECT_EQ(valuesOf(take(unique(-floats({1, 1, 2, 1})))), (std::vector{-1.0F, -2.0F, -1.0F}));
  EXPECT_EQ(valuesOf(take(sumByKey(ints({4, 4, 5, 5, 5}), -x)).second),
            (std::vector{-0.5F, -1.0F}));
}

TEST_P(Compactions, TakeConditionsThatAreDrawnOrGathered) {
  const std::size_t count = 4500;
  const auto numbers = iota<int>(stream, count);
  const auto heads = randomUniform<float>(stream, count, 7) < 0.5F;
  const std::vector<bool> drawn = valuesOf(heads);
  std::vector<int> expected = countFrom(0, count);
  std::erase_if(expected, [&](int i) { return !drawn[i]; });
  EXPECT_TRUE(holds(take(copyIf(numbers, heads)), expected));

  const Ints table = ints({0, 1});
  const auto pickBy = [&](const Ints &indices) { return copyIf(indices, gather(table, indices)); };
  EXPECT_EQ(valuesOf(take(pickBy(ints({1, 0, 1})))), (std::vector{1, 1}));
  SE_EXPECT_ERROR(pickBy(ints({1, 0, 77})), InvalidArgument, "77");
  EXPECT_TRUE(stream.reset());
}

TEST_P(Compactions, ReadConditionsOfEveryWidth) {
  const std::vector<std::uint8_t> bytes = draw<std::uint8_t>(getUsualSize());
  std::vector<std::uint8_t> high;
  std::copy_if(bytes.begin(), bytes.end(), std::back_inserter(high), [](int x) { return x > 99; });
  const DeviceArray<std::uint8_t> x = array(bytes);
  EXPECT_TRUE(holds(take(copyIf(x, x > 99)), high));
  if (triesEveryType()) {
    EXPECT_TRUE(holds(take(copyIf(x, DeviceArray<bool>(x > 99))), high));
    EXPECT_TRUE(holds(take(copyIf(x, DeviceArray<std::int64_t>(x + 1) > 100)), high));
  }
}

TEST_P(Compactions, DoNotHoldMuchMoreMemoryThanTheyGive) {
  const Ints x = ints(countFrom(0, 4000));
  const std::uint64_t before = device.getStats().bytesInUse;
  const Ints one = take(copyIf(x, x == 0));
  EXPECT_EQ(valuesOf(one), (std::vector{0}));
  EXPECT_LT(device.getStats().bytesInUse, before + 1000);
}

TEST_P(Compactions, KeepTheFirstOfEachRun) {
  for (const std::size_t count : getSizes())
    checkUnique<float>(count);
  EXPECT_TRUE(holds(take(unique(floats({-0.0F, 0.0F, NAN, NAN, 1, 1}))), {-0.0F, NAN, NAN, 1}));
  if (triesEveryType()) {
    checkUnique<std::int8_t>(getUsualSize());
    checkUnique<std::uint64_t>(getUsualSize());
    checkUnique<double>(getUsualSize());
    checkUnique<half>(getUsualSize());
    checkUnique<bfloat16>(getUsualSize());
  }
}

TEST_P(Compactions, SumShortAndLongRunsAtEverySize) {
  for (const std::size_t count : getSizes())
    for (const std::size_t length : {1, 40, 30'000})
      checkSums<float>(count, length);
}

TEST_P(Compactions, SumIntegersIn64Bits) {
  const auto runs = take(sumByKey(ints({1, 1, 1}), ints({INT_MIN, INT_MIN, -1})));
  EXPECT_EQ(valuesOf(runs.second), (std::vector{-(std::int64_t{1} << 32) - 1}));
  if (triesEveryType()) {
    checkSums<std::int8_t>(getUsualSize(), 9);
    checkSums<std::uint16_t>(getUsualSize(), 9);
    checkSums<std::uint64_t>(getUsualSize(), 9);
    checkSums<double>(getUsualSize(), 9);
    checkSums<half>(getUsualSize(), 9);
  }
}

TEST_P(Compactions, SumALongRunAccurately) {
  const std::size_t count = isSimulator() ? 5000 : 1 << 22;
  const Floats tenths = take(Floats::empty(stream, count));
  stream.thenFill(tenths, 0.1F);
  const auto runs = take(sumByKey(take(Ints::zeros(stream, count)), tenths));
  EXPECT_NEAR(valuesOf(runs.second).at(0) / (0.1 * count), 1, 1e-6);
}

TEST_P(Compactions, KeepANanOrAnInfinityInItsOwnRun) {
  const auto runs = take(sumByKey(ints({0, 0, 1, 2, 2, 3}), floats({NAN, 1, 2, INFINITY, 1, 4})));
  const std::vector<float> sums = valuesOf(runs.second);
  EXPECT_TRUE(std::isnan(sums.at(0)));
  EXPECT_EQ(std::vector(sums.begin() + 1, sums.end()), (std::vector{2.0F, INFINITY, 4.0F}));
}

} // namespace
} // namespace streamexecutor::test
