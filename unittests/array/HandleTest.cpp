// Ownership, transfers, and order across streams and in graphs.
#include "ArrayTest.h"

namespace streamexecutor::test {
namespace {

SE_ARRAY_SUITE(Handles);

TEST_P(Handles, ShareTheirElementsUntilTheLastIsDropped) {
  const DeviceStats before = device.getStats();
  Ints slice;
  {
    const Ints a = ints({1, 2, 3, 4});
    const std::vector<Ints> copies(3, a);
    slice = take(copies[2].to(take(device.createStream()))).slice(1, 2);
    EXPECT_EQ(device.getStats().bytesH2D - before.bytesH2D, 16U);
    EXPECT_EQ(device.getStats().bytesD2H, before.bytesD2H);
  }
  EXPECT_EQ(device.getStats().bytesInUse - before.bytesInUse, 16U);
  EXPECT_EQ(valuesOf(slice), (std::vector{2, 3}));
  slice = Ints();
  EXPECT_EQ(device.getStats().bytesInUse, before.bytesInUse);
}

TEST_P(Handles, RebindWithEqualsAndWriteWithAssign) {
  Ints a = ints({1, 2});
  const Ints alias = a, clone = take(a.clone());
  a += clone;
  a = a + a;
  EXPECT_EQ(valuesOf(a), (std::vector{4, 8}));
  EXPECT_EQ(valuesOf(alias), (std::vector{2, 4}));
  EXPECT_EQ(valuesOf(clone), (std::vector{1, 2}));
  alias.slice(1).assign(9);
  EXPECT_EQ(valuesOf(alias), (std::vector{2, 9}));
}

TEST_P(Handles, HoldAnyTriviallyCopyableType) {
  struct Record {
    explicit Record(int key) : id(key), weight(0.5 * key) {}
    int id;
    double weight;
  };
  const auto records = take(DeviceArray<Record>::fromHost(stream, {Record(1), Record(6)}));
  records.slice(0, 1).assign(records.slice(1));
  EXPECT_EQ(valuesOf(records).at(0).weight, 3);
  EXPECT_EQ(valuesOf(take(DeviceArray<Record>::zeros(stream, 2))).at(1).id, 0);
}

TEST_P(Handles, AreDeviceRanges) {
  const Ints a = take(Ints::fromMemory(stream, allocate<int>(4)));
  std::vector<int> values(4);
  stream.thenFill(a, 7).thenCopyH2D(std::vector{1}, a.slice(1, 1));
  stream.thenCopyD2D(a.slice(1, 1), a.slice(3));
  SE_ASSERT_OK(device.synchronousCopyD2H(a, values));
  EXPECT_EQ(values, (std::vector{7, 1, 7, 1}));
  stream.thenFill(Ints(), 0);
  SE_EXPECT_ERROR(stream.reset(), InvalidArgument, "empty handle");
}

TEST_P(Handles, ReportWhyTheyCannotBeMade) {
  SE_EXPECT_ERROR(Ints::empty(Stream(), 1), InvalidArgument, "Stream");
  SE_EXPECT_ERROR(Ints::empty(stream, SIZE_MAX / 2), InvalidArgument, "overflows");
  SE_EXPECT_ERROR(Ints::fromMemory(stream, {}), InvalidArgument, "GlobalDeviceMemory");
  SE_EXPECT_ERROR(Ints().clone(), InvalidArgument, "empty handle");
  SE_EXPECT_ERROR(ints({1}).to(Stream()), InvalidArgument, "Stream");
}

TEST_P(Handles, CannotBeReadInTheirOwnStreamsCallback) {
  const Ints a = array(countFrom(0, 1000));
  stream.thenCallback([&] {
    EXPECT_FALSE(a.toHost());
    EXPECT_FALSE(a.slice(0, 1).toHost());
  });
  consumeError(stream.reset());
  EXPECT_EQ(valuesOf(a), countFrom(0, 1000));
}

TEST_P(Handles, ReachAnotherDeviceOnlyThroughTo) {
  const std::vector<Device> others = getOtherDevices();
  if (others.empty())
    GTEST_SKIP() << "there is no other device";
  for (const Device &other : others) {
    const Stream there = take(other.createStream());
    const Ints a = ints({1, 2});
    Gate gate(stream);
    a += a;
    const Ints moved = take(a.to(there));
    a += a;
    gate.open();
    EXPECT_EQ(valuesOf(moved), (std::vector{2, 4}));
    EXPECT_EQ(valuesOf(a + take(moved.to(stream))), (std::vector{6, 12}));
    a += moved;
    SE_EXPECT_ERROR(stream.reset(), InvalidArgument, info().id, other.getInfo().id);
  }
}

/// In each test, the work that must come first is held at a gate while the rest is queued.
class TwoStreams : public ArrayTest {
protected:
  void SetUp() override {
    ArrayTest::SetUp();
    second = take(device.createStream());
  }
  Ints onSecond(const Ints &a) const { return take(a.to(second)); }

  Stream second;
};
SE_INSTANTIATE_ON_DEVICES(TwoStreams);

TEST_P(TwoStreams, AReadWaitsForAWrite) {
  const Ints a = ints({1});
  for (const int expected : {4, 8}) {
    Gate gate(stream);
    a += a;
    const Ints result = onSecond(a) + a;
    EXPECT_FALSE(take(second.query()));
    gate.open();
    EXPECT_EQ(valuesOf(result), std::vector{expected});
  }
}

TEST_P(TwoStreams, AWriteWaitsForARead) {
  const Ints a = ints({1});
  Gate gate(second);
  const Ints result = onSecond(a) + a;
  stream.thenFill(a, 50);
  EXPECT_FALSE(take(stream.query()));
  gate.open();
  EXPECT_EQ(valuesOf(result), std::vector{2});
}

TEST_P(TwoStreams, AWriteWaitsForAWrite) {
  const Ints a = ints({1, 1});
  Gate gate(second);
  second.thenFill(a, 2);
  stream.thenFill(a.slice(1), 3);
  gate.open();
  EXPECT_EQ(valuesOf(a), (std::vector{2, 3}));
}

TEST_P(TwoStreams, ReadersAndSeparateSlicesDoNotWaitForEachOther) {
  const Ints a = ints({1, 2, 3});
  Gate gate(second);
  onSecond(a).slice(0, 1) += a.slice(1, 1);
  a.slice(2, 1) += a.slice(1, 1);
  EXPECT_EQ(valuesOf(a.slice(1)), (std::vector{2, 5}));
  gate.open();
  EXPECT_EQ(valuesOf(a), (std::vector{3, 2, 5}));
}

TEST_P(TwoStreams, ManySlicesAndStreamsStayOrdered) {
  constexpr int count = 40;
  const Ints a = take(Ints::zeros(stream, count));
  Gate gate(second);
  for (int i = 0; i < count; ++i)
    (i % 8 == 7 ? take(device.createStream()) : second).thenFill(a.slice(i, 1), i);
  const Ints copy = take(a.clone());
  gate.open();
  EXPECT_EQ(valuesOf(copy), countFrom(0, count));
}

TEST_P(TwoStreams, AnOperandCarriesItsStreamsError) {
  const Ints a = ints({1}), b = onSecond(ints({2}));
  second.setError(make_error("the producer failed"));
  b += b;
  SE_EXPECT_ERROR(Ints(a + b).toHost(), Internal, "the producer failed");
  consumeError(stream.reset());
}

TEST_P(TwoStreams, AReadWaitsForAReplayOnTheArraysFirstStream) {
  const Ints a = ints({1});
  const Graph twice = take(device.createGraph([&](Stream &s) {
    const Ints x = take(a.to(s));
    x += x;
  }));
  for (const int expected : {2, 4}) {
    Gate gate(stream);
    stream.thenLaunchGraph(twice);
    const Ints copy = take(onSecond(a).clone());
    gate.open();
    EXPECT_EQ(valuesOf(copy), std::vector{expected});
  }
}

SE_ARRAY_SUITE(ArrayGraphs);

TEST_P(ArrayGraphs, RecordTemporariesAndReductionsAndTakeUpdates) {
  DeviceScalar<float> total;
  const auto record = [&](const Floats &target, float factor) {
    return [&total, target, factor](Stream &s) {
      const Floats x = take(target.to(s));
      const Floats temporary = factor * x + 1.0f * x;
      x.assign(temporary);
      total = sumAsync(x);
    };
  };
  const Floats a = floats({1, 2}), b = array(std::vector<float>(9000, 1));
  const Graph graph = take(device.createGraph(record(a, 1)));
  EXPECT_EQ(valuesOf(a), (std::vector<float>{1, 2}));

  const std::uint64_t inUse = device.getStats().bytesInUse;
  stream.thenLaunchGraph(graph).thenLaunchGraph(graph);
  EXPECT_EQ(take(take(total.to(stream)).toHost()), 12);
  EXPECT_EQ(device.getStats().bytesInUse, inUse);

  SE_ASSERT_OK(graph.update(record(b, 4)));
  stream.thenLaunchGraph(graph);
  EXPECT_EQ(take(take(total.to(stream)).toHost()), 45'000);
  EXPECT_EQ(valuesOf(a), (std::vector<float>{4, 8}));
}

/// With dependent launches, each of these kernels starts before the one that it reads from ends.
TEST_P(ArrayGraphs, ALongChainGivesWhatEagerLaunchesGive) {
  const int steps = isSimulator() ? 4 : 12;
  const std::size_t count = info().kind == DeviceKind::GPU ? 400'000 : 1500;
  const auto run = [&](const Ints &x, const Ints &y) {
    for (int step = 0; step < steps; ++step) {
      y.slice(1).assign(x.slice(0, count - 1) + x.slice(1));
      x.assign(y + y);
      x.slice(0, count / 2) += y.slice(count / 2);
      y.slice(0, 1) += x.slice(count - 1);
    }
  };
  const auto start = [&] {
    return std::pair(array(countFrom(1, count)), array(countFrom(7, count)));
  };
  const auto [x, y] = start();
  const auto [replayedX, replayedY] = start();
  run(x, y);
  stream.thenLaunchGraph(take(device.createGraph(
      [&, a = replayedX, b = replayedY](Stream &s) { run(take(a.to(s)), take(b.to(s))); })));

  std::vector<unsigned> hostX = tabulate(count, [](int i) { return i + 1U; });
  std::vector<unsigned> hostY = tabulate(count, [](int i) { return i + 7U; });
  for (int step = 0; step < steps; ++step) {
    std::transform(hostX.begin() + 1, hostX.end(), hostX.begin(), hostY.begin() + 1, std::plus());
    std::transform(hostY.begin(), hostY.end(), hostY.begin(), hostX.begin(), std::plus());
    std::transform(hostY.begin() + count / 2, hostY.end(), hostX.begin(), hostX.begin(),
                   std::plus());
    hostY.front() += hostX.back();
  }
  const std::vector<int> expected(hostX.begin(), hostX.end());
  EXPECT_EQ(valuesOf(x), expected);
  EXPECT_EQ(valuesOf(replayedX), expected);
}

TEST_P(ArrayGraphs, RefuseArraysThatAreBoundElsewhere) {
  const Ints a = ints({1});
  const std::function<void(Stream &)> mistakes[] = {
      [&](Stream &) { a += a; }, [&](Stream &s) { take(a.to(s)) += a; },
      [&](Stream &) { EXPECT_FALSE(a.clone()); }, [&](Stream &) { EXPECT_FALSE(dot(a, a)); }};
  for (const auto &mistake : mistakes)
    SE_EXPECT_ERROR(device.createGraph(mistake), InvalidArgument, "bound to another stream");
  EXPECT_EQ(valuesOf(a), std::vector{1});
}

TEST_P(ArrayGraphs, RefuseToWaitForAValue) {
  const Floats a = floats({1});
  SE_EXPECT_ERROR(device.createGraph([&](Stream &s) { EXPECT_FALSE(sum(take(a.to(s)))); }),
                  InvalidArgument, "sumAsync");
}

} // namespace
} // namespace streamexecutor::test
