// How the sorting algorithms meet other streams, graphs and bad arguments.
#include "SortingTest.h"

namespace streamexecutor::test {
namespace {

class SortingOnStreams : public SortingTest {};
SE_INSTANTIATE_ON_DEVICES(SortingOnStreams);

TEST_P(SortingOnStreams, WaitsOnlyOnTheDeviceForAnotherStreamsWrite) {
  Stream writer = take(device.createStream());
  const Ints keys = ints({0, 0, 0}), values = ints({7, 8, 9}), given = ints({3, 1, 2});
  Gate gate(writer);
  take(keys.to(writer)).assign(given);
  const auto positions = take(argSort(keys));
  const auto counts = take(histogram(keys, 2, 0, 4));
  SE_ASSERT_OK(sortByKey(keys, values));
  const auto bounds = take(lowerBound(keys, given));
  SE_ASSERT_OK(sort(given));
  EXPECT_FALSE(stream.isDone());
  gate.open();
  EXPECT_EQ(valuesOf(take(values.to(writer))), (std::vector{8, 9, 7}));
  EXPECT_EQ(valuesOf(positions), (Positions{1, 2, 0}));
  EXPECT_EQ(valuesOf(counts), (Positions{1, 2}));
  EXPECT_EQ(valuesOf(bounds), (Positions{2, 0, 1}));
}

TEST_P(SortingOnStreams, ComesAfterAnotherStreamsReadAndBeforeItsNext) {
  Stream reader = take(device.createStream());
  const Ints keys = ints({3, 1, 2}), values = take(ints({7, 8, 9}).to(reader));
  Gate gate(reader);
  const Ints before = take(values.clone());
  SE_ASSERT_OK(sortByKey(keys, values));
  const Ints after = take(values.clone());
  gate.open();
  EXPECT_EQ(valuesOf(before), (std::vector{7, 8, 9}));
  EXPECT_EQ(valuesOf(take(unique(after))), (std::vector{8, 9, 7}));
}

TEST_P(SortingOnStreams, FailsWithTheWriteThatItNeeded) {
  Stream writer = take(device.createStream());
  const Ints keys = ints({3, 1, 2});
  writer.setError(make_error(ErrorCode::NotFound, "planned"));
  SE_EXPECT_ERROR(sort(take(keys.to(writer))), NotFound, "planned");
  SE_EXPECT_ERROR(unique(keys), NotFound, "planned");
  SE_EXPECT_ERROR(stream.reset(), NotFound);
  SE_EXPECT_ERROR(writer.reset(), NotFound);
}

TEST_P(SortingOnStreams, IsReplayedAndUpdatedInAGraph) {
  const std::size_t room = isSimulator() ? 40 : 300'000;
  const Ints keys = take(Ints::empty(stream, room)), values = take(Ints::empty(stream, room));
  std::size_t count = 5;
  DeviceArray<std::size_t> positions, counts, bounds;
  const auto steps = [&](Stream &s) {
    const Ints k = take(keys.slice(0, count).to(s)), v = take(values.slice(0, count).to(s));
    positions = take(argSort(k));
    counts = take(histogram(k, 2, 0, 20));
    require(sortByKey(k, v));
    bounds = take(lowerBound(k, k));
    require(sort(k, Order::Descending));
  };
  Graph graph = take(device.createGraph(steps));
  for (int replay = 0; replay < 3; ++replay) {
    if (replay == 2) {
      count = room;
      SE_ASSERT_OK(graph.update(steps));
    }
    const auto given = tabulate(count, [&](int) { return int(random() % 20); });
    stream.thenCopyH2D(given, keys.slice(0, count))
        .thenCopyH2D(countFrom(0, count), values.slice(0, count))
        .thenLaunchGraph(graph);
    const Positions expected = sortedPositions(given, Order::Ascending);
    std::vector<int> sorted = pick(given, expected);
    const auto below = [&](int key) -> std::size_t {
      return std::lower_bound(sorted.begin(), sorted.end(), key) - sorted.begin();
    };
    EXPECT_TRUE(holds(take(positions.to(stream)), expected));
    EXPECT_TRUE(holds(values.slice(0, count), std::vector<int>(expected.begin(), expected.end())));
    EXPECT_TRUE(holds(take(counts.to(stream)), {below(10), count - below(10)}));
    EXPECT_EQ(valuesOf(take(bounds.to(stream))).back(), below(sorted.back()));
    std::reverse(sorted.begin(), sorted.end());
    EXPECT_TRUE(holds(keys.slice(0, count), sorted));
  }
}

TEST_P(SortingOnStreams, SpoilsAGraphThatItCannotJoin) {
  const Ints x = ints({2, 1});
  const auto record = [&](const std::function<void(const Ints &)> &step) {
    return device.createGraph([&](Stream &s) { step(take(x.to(s))); });
  };
  SE_EXPECT_ERROR(record([](const Ints &y) { (void)copyIf(y, y == 0); }), InvalidArgument,
                  "copyIf");
  SE_EXPECT_ERROR(record([](const Ints &y) { (void)unique(y); }), InvalidArgument, "unique",
                  "wait");
  SE_EXPECT_ERROR(record([](const Ints &y) { (void)sumByKey(y, y); }), InvalidArgument, "sumByKey");
  SE_EXPECT_ERROR(record([](const Ints &y) { (void)histogram(y, 0, 0, 1); }), InvalidArgument);
  SE_EXPECT_ERROR(record([&](const Ints &) { (void)sort(x); }), InvalidArgument, "to(stream)");
  SE_EXPECT_ERROR(record([&](const Ints &y) { (void)sortByKey(y, x); }), InvalidArgument,
                  "array 2");
  EXPECT_EQ(valuesOf(x), (std::vector{2, 1}));
}

TEST_P(SortingOnStreams, NamesBothSizesAndChangesNothing) {
  const Ints three = ints({3, 1, 2}), five = ints({5, 4, 3, 2, 1});
  SE_EXPECT_ERROR(sortByKey(three, five), InvalidArgument, "sortByKey", "has 3", "has 5");
  SE_EXPECT_ERROR(copyIf(three, five == 0), InvalidArgument, "copyIf", "has 3", "has 5");
  SE_EXPECT_ERROR(sumByKey(five, three), InvalidArgument, "sumByKey", "has 3", "has 5");
  SE_EXPECT_ERROR(argSort(three + five), InvalidArgument, "has 3", "has 5");
  SE_EXPECT_ERROR(sort(three.slice(2, 4)), InvalidArgument, "sort", "out of range");
  SE_EXPECT_ERROR(sort(Ints()), InvalidArgument, "empty handle");
  SE_EXPECT_ERROR(copyIf(Ints(), Ints()), InvalidArgument, "empty handle");
  SE_EXPECT_ERROR(lowerBound(Ints(), three), InvalidArgument, "empty handle");
  EXPECT_EQ(valuesOf(three), (std::vector{3, 1, 2}));
}

TEST_P(SortingOnStreams, ReturnsALackOfMemoryAndGoesOn) {
  SE_EXPECT_ERROR(argSort(iota<int>(stream, std::size_t{1} << 50)), OutOfMemory);
  EXPECT_EQ(valuesOf(take(unique(ints({2, 2, 1})))), (std::vector{2, 1}));
}

TEST_P(SortingOnStreams, NamesBothDevices) {
  const Ints here = ints({2, 1});
  for (const Device &other : getOtherDevices()) {
    const Ints there = take(here.to(take(other.createStream())));
    const std::string &a = info().id, &b = other.getInfo().id;
    SE_EXPECT_ERROR(sortByKey(here, there), InvalidArgument, a, b);
    SE_EXPECT_ERROR(lowerBound(here, there), InvalidArgument, a, b);
    SE_EXPECT_ERROR(sumByKey(here, there), InvalidArgument, a, b);
    SE_EXPECT_ERROR(copyIf(here, there), InvalidArgument, a, b);
  }
}

TEST(SortingNames, LeaveTheStandardLibrarysAlone) {
  using namespace std;
  vector<int> values{2, 1, 2};
  sort(values.begin(), values.end());
  sort(values.data(), values.data() + 3, greater<>());
  EXPECT_EQ(unique(values.begin(), values.end()) - values.begin(), 2);
}

} // namespace
} // namespace streamexecutor::test
