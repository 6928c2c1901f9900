// sort, sortByKey, argSort and lowerBound, against the standard library.
#include "SortingTest.h"

namespace streamexecutor::test {
namespace {

class Sorts : public SortingTest {
protected:
  template <typename Key> void checkSort(std::size_t count, Order order) {
    const std::vector<Key> keys = drawKeys<Key>(count);
    const DeviceArray<Key> sorted = unaligned(keys);
    SE_ASSERT_OK(sort(sorted, order));
    EXPECT_TRUE(holds(sorted, pick(keys, sortedPositions(keys, order)))) << typeid(Key).name();
  }

  template <typename Key, typename Value> void checkPairs(std::size_t count, Order order) {
    const std::vector<Key> keys = drawKeys<Key>(count);
    const std::vector<Value> values = draw<Value>(count);
    const DeviceArray<Key> sortedKeys = unaligned(keys);
    const DeviceArray<Value> sortedValues = unaligned(values);
    SE_ASSERT_OK(sortByKey(sortedKeys, sortedValues, order));
    const Positions positions = sortedPositions(keys, order);
    EXPECT_TRUE(holds(sortedKeys, pick(keys, positions))) << typeid(Key).name();
    EXPECT_TRUE(holds(sortedValues, pick(values, positions))) << typeid(Value).name();
  }

  template <typename Key> void checkSearch(std::size_t count, std::size_t searches, Order order) {
    std::vector<Key> keys = drawKeys<Key>(count), wanted = drawKeys<Key>(searches);
    for (std::size_t i = 0; i < std::min(count, searches); i += 3)
      wanted[i] = keys[i];
    keys = pick(keys, sortedPositions(keys, order));
    Positions expected(searches);
    for (std::size_t i = 0; i < searches; ++i)
      expected[i] = std::lower_bound(keys.begin(), keys.end(), wanted[i],
                                     [=](Key a, Key b) { return comesBefore(a, b, order); }) -
                    keys.begin();
    EXPECT_TRUE(holds(take(lowerBound(unaligned(keys), unaligned(wanted), order)), expected));
  }

  template <typename... Key> void checkKeyTypes() {
    for (const Order order : {Order::Ascending, Order::Descending}) {
      (checkSort<Key>(getUsualSize(), order), ...);
      (checkSearch<Key>(getUsualSize(), 200, order), ...);
    }
  }
};
SE_INSTANTIATE_ON_DEVICES(Sorts);

TEST_P(Sorts, AreStableAtEverySize) {
  for (const std::size_t count : isSimulator() ? Positions{0, 2101} : getSizes()) {
    checkSort<std::int8_t>(count, Order::Ascending);
    checkPairs<std::int16_t, int>(count, count % 2 ? Order::Descending : Order::Ascending);
  }
}

// Enough that a CPU too takes them a tile at a time. The keys repeat 0, 1, ..., `kinds` - 1.
TEST_P(Sorts, AreStableForMillions) {
  if (isSimulator())
    GTEST_SKIP() << "it is too large for a simulator";
  constexpr int kinds = 1009, each = 4201, count = kinds * each;
  const auto places = iota<int>(stream, count);
  const DeviceArray<std::int16_t> keys = places % kinds;
  const Ints values = places, expected = places % each * kinds + places / each;
  if (triesEveryType()) {
    EXPECT_TRUE(take(all(take(argSort(keys)) == cast<std::size_t>(expected))));
  }
  SE_ASSERT_OK(sortByKey(keys, values));
  EXPECT_TRUE(take(all(values == expected && keys == places / each)));
}

TEST_P(Sorts, TakeEveryTypeOfKey) {
  checkKeyTypes<float, std::int8_t>();
  if (triesEveryType())
    checkKeyTypes<std::uint8_t, std::int16_t, std::uint16_t, int, unsigned, std::int64_t,
                  std::uint64_t, double, half, bfloat16>();
  const auto flags = take(DeviceArray<bool>::fromHost(stream, {true, false, true, false}));
  SE_ASSERT_OK(sort(flags));
  EXPECT_EQ(valuesOf(flags), (std::vector{false, false, true, true}));
}

TEST_P(Sorts, MoveValuesOfAnyType) {
  checkPairs<std::int16_t, Triple>(getUsualSize(), Order::Descending);
  if (!triesEveryType())
    return;
  checkPairs<float, Record>(getUsualSize(), Order::Ascending);
  checkPairs<std::uint8_t, std::uint8_t>(getUsualSize(), Order::Descending);
  checkPairs<double, half>(getUsualSize(), Order::Descending);
  checkPairs<std::int64_t, double>(getUsualSize(), Order::Ascending);
  checkPairs<std::int8_t, std::array<char, 300>>(500, Order::Ascending);
}

TEST_P(Sorts, PutNansAboveInfinityAndKeepZerosInOrder) {
  const Floats keys = floats({-NAN, 0.0F, INFINITY, NAN, -0.0F, -1, 0.0F});
  SE_ASSERT_OK(sort(keys));
  EXPECT_TRUE(holds(keys, {-1, 0.0F, -0.0F, 0.0F, INFINITY, -NAN, NAN}));
  EXPECT_EQ(valuesOf(take(lowerBound(keys, floats({-0.0F, 0.0F, NAN, -NAN})))),
            (Positions{1, 1, 5, 5}));
  SE_ASSERT_OK(sort(keys, Order::Descending));
  EXPECT_TRUE(holds(keys, {-NAN, NAN, INFINITY, 0.0F, -0.0F, 0.0F, -1}));
}

TEST_P(Sorts, ReadOverlappingKeysAndValuesAsTheyWere) {
  const Ints same = ints({3, 1, 2});
  SE_ASSERT_OK(sortByKey(same, same));
  EXPECT_EQ(valuesOf(same), (std::vector{1, 2, 3}));
  const Ints shifted = ints({9, 7, 8, 5});
  SE_ASSERT_OK(sortByKey(shifted.slice(0, 3), shifted.slice(1, 3)));
  EXPECT_EQ(valuesOf(shifted), (std::vector{7, 8, 5, 7}));
}

TEST_P(Sorts, GivePositionsAndLeaveTheKeys) {
  for (const std::size_t count : {std::size_t{0}, getUsualSize()}) {
    const std::vector<float> keys = drawKeys<float>(count);
    const Floats given = unaligned(keys);
    for (const Order order : {Order::Ascending, Order::Descending})
      EXPECT_TRUE(holds(take(argSort(given, order)), sortedPositions(keys, order)));
    EXPECT_TRUE(holds(given, keys));
  }
  EXPECT_EQ(valuesOf(take(argSort(-floats({1, 3, 2, 3})))), (Positions{1, 3, 2, 0}));
  if (triesEveryType()) {
    EXPECT_EQ(valuesOf(take(argSort(ints({1, 3, 0, 3}) > 1))), (Positions{0, 2, 1, 3}));
  }
}

TEST_P(Sorts, AreSearchedAtEverySize) {
  for (const std::size_t count : getSizes()) {
    checkSearch<float>(std::min<std::size_t>(count, 200'000), 50, Order::Ascending);
    checkSearch<float>(5, count, Order::Ascending);
  }
}

// Enough of both that a sample of the keys is searched first.
TEST_P(Sorts, AreSearchedOftenInManyKeys) {
  if (isSimulator())
    GTEST_SKIP() << "it is too large for a simulator";
  constexpr int count = 2'200'013, searches = 150'000;
  const Ints thirds = iota<int>(stream, count) / 3;
  auto wanted = tabulate(searches, [&](int) { return int(random() % (count / 3)); });
  std::iota(wanted.begin(), wanted.begin() + 40, -2);
  std::iota(wanted.end() - 40, wanted.end(), count / 3 - 37);
  const auto expected =
      tabulate(searches, [&](int i) -> std::size_t { return std::clamp(3 * wanted[i], 0, count); });
  EXPECT_TRUE(holds(take(lowerBound(thirds, ints(wanted))), expected));
}

TEST_P(Sorts, AreSearchedInTheCommonType) {
  EXPECT_EQ(valuesOf(take(lowerBound(ints({1, 2, 2, 4}), -floats({-1.5F, -2, -2.5F, 7})))),
            (Positions{1, 1, 3, 0}));
}

} // namespace
} // namespace streamexecutor::test
