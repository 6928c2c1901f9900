// An index that is out of range becomes the stream's error, however the stream is waited for.
#include "AlgorithmTest.h"

#include <thread>

namespace streamexecutor::test {
namespace {

class AlgorithmBadIndices : public AlgorithmTest {
protected:
  Ints gatherAt(int index) { return gather(ints({10, 20, 30}), ints({0, index})); }

  /// Also shows that the stream works again after its reset.
  void expectBad(const Error &error, int index) {
    const std::string words = "position 1 is " + std::to_string(index) + ", out of range of 3";
    SE_EXPECT_ERROR(error, InvalidArgument, "gather on " + info().id, words);
    SE_EXPECT_ERROR(stream.reset(), InvalidArgument, words);
    EXPECT_EQ(valuesOf(gatherAt(2)), (std::vector{10, 30}));
  }
};
SE_INSTANTIATE_ON_DEVICES(AlgorithmBadIndices);

TEST_P(AlgorithmBadIndices, TouchNoMemory) {
  const std::size_t count = getSizes().back();
  for (const int bad : {-1, 5, INT32_MAX, INT32_MIN}) {
    std::vector<int> indices(count, 2);
    const std::size_t position = random() % count;
    indices[position] = bad;
    const std::string words = std::to_string(position) + " is " + std::to_string(bad) + ",";
    const Ints whole = ints(std::vector(7, 0)), inner = whole.slice(1, 5);
    const Ints at = ints(indices), ones = ints(std::vector(count, 1));
    consumeError(scatter(inner, at, ones));
    SE_EXPECT_ERROR(stream.reset(), InvalidArgument, "scatter on", words, "5 elements");
    consumeError(scatterAdd(inner, at, ones));
    SE_EXPECT_ERROR(stream.reset(), InvalidArgument, "scatterAdd on", words);
    EXPECT_EQ(valuesOf(whole), (std::vector{0, 0, 0, static_cast<int>(count), 0, 0, 0}));
    SE_EXPECT_ERROR(Ints(gather(inner, at)).toHost(), InvalidArgument, "gather on", words);
    SE_EXPECT_ERROR(stream.reset(), InvalidArgument, words);
  }
}

TEST_P(AlgorithmBadIndices, AreAnyIndicesIntoAnEmptyArray) {
  const Ints none = gather(ints({}), ints(std::vector(getSizes().back(), 0)));
  SE_EXPECT_ERROR(stream.reset(), InvalidArgument, "is 0, out of range of 0 elements");
}

TEST_P(AlgorithmBadIndices, AreNotCutTo32Bits) {
  const auto indices = array<std::uint64_t>({0, (std::uint64_t{1} << 63) + 1});
  SE_EXPECT_ERROR(argMax(gather(ints({1, 2}), indices)), InvalidArgument, "9223372036854775809");
  SE_EXPECT_ERROR(stream.reset(), InvalidArgument, "position 1");
}

TEST_P(AlgorithmBadIndices, ReachEveryKindOfWait) {
  gatherAt(3);
  gatherAt(4);
  expectBad(stream.blockHostUntilDone(), 3);
  gatherAt(5);
  expectBad(stream.blockHostUntilDone(std::chrono::minutes(1)), 5);
  gatherAt(6);
  while (!stream.isDone())
    std::this_thread::yield();
  expectBad(stream.getStatus(), 6);
  std::vector<int> values(2);
  expectBad(device.synchronousCopyD2H(gatherAt(7).asSlice(), values), 7);

  Event before = take(device.createEvent()), after = take(device.createEvent());
  Gate gate(stream);
  gatherAt(1);
  stream.thenRecordEvent(before);
  gatherAt(8);
  stream.thenRecordEvent(after);
  gate.open();
  expectBad(after.blockHostUntilDone(), 8);
  SE_EXPECT_OK(before.blockHostUntilDone());
}

TEST_P(AlgorithmBadIndices, SkipLaterCallbacks) {
  bool ran = false;
  gatherAt(-2);
  expectBad(stream.thenCallback([&] { ran = true; }).blockHostUntilDone(), -2);
  EXPECT_FALSE(ran);
}

TEST_P(AlgorithmBadIndices, FailOnlyTheStreamsThatReadTheResult) {
  Stream reader = take(device.createStream()), bystander = take(device.createStream());
  const Ints source = ints({10, 20, 30}), indices = ints({0, 9}), good = ints({1, 0});
  SE_ASSERT_OK(stream.blockHostUntilDone());
  const Ints spoiled = gather(source, indices);
  SE_EXPECT_ERROR(take(spoiled.to(reader)).toHost(), InvalidArgument, "position 1 is 9");
  EXPECT_EQ(valuesOf(gather(source, take(good.to(bystander)))), (std::vector{20, 10}));
  expectBad(stream.blockHostUntilDone(), 9);
}

TEST_P(AlgorithmBadIndices, AreFoundAfterManyEventsWithNoWait) {
  const Ints source = ints({10, 20, 30}), indices = ints({0, 1}), result = ints({0, 0});
  Event event = take(device.createEvent());
  for (int i = 0; i < (isSimulator() ? 10 : 2100); ++i)
    result.assign(gather(source, indices)).getStream().thenRecordEvent(event);
  expectBad(gatherAt(3).toHost().takeError(), 3);
}

TEST_P(AlgorithmBadIndices, AreNotMissedWhileAnotherThreadWaits) {
  const std::jthread waiter([this](const std::stop_token &stop) {
    while (!stop.stop_requested())
      if (!stream.isDone())
        consumeError(stream.blockHostUntilDone());
      else
        std::this_thread::yield();
  });
  for (int i = 0; i < (isSimulator() ? 6 : 200); ++i) {
    gatherAt(0);
    if (i % 3 == 0)
      stream.thenCallback([] {});
    gatherAt(2 + i % 2);
    ASSERT_EQ(stream.reset().getCode(), i % 2 ? ErrorCode::InvalidArgument : ErrorCode::Success);
  }
}

TEST_P(AlgorithmBadIndices, FailTheStreamOfTheirReplayAlone) {
  const Ints totals = ints({0, 0, 0}), indices = ints({0, 2}), source = ints({10, 20, 30});
  const auto record = [&](const Ints &at) {
    return [&, at](Stream &s) {
      const Ints own = take(at.to(s));
      const Ints picked = gather(take(source.to(s)), own);
      require(scatterAdd(take(totals.to(s)), own, picked));
    };
  };
  Graph graph = take(device.createGraph(record(indices)));
  stream.thenLaunchGraph(graph).thenLaunchGraph(graph);
  EXPECT_EQ(valuesOf(totals), (std::vector{20, 0, 60}));

  const Ints bad = ints({1, 3});
  SE_ASSERT_OK(stream.blockHostUntilDone());
  SE_ASSERT_OK(graph.update(record(bad)));
  Stream other = take(device.createStream());
  SE_EXPECT_ERROR(other.thenLaunchGraph(graph).reset(), InvalidArgument, "position 1 is 3");
  EXPECT_EQ(valuesOf(gatherAt(1)), (std::vector{10, 20}));
  expectBad(stream.thenLaunchGraph(graph).blockHostUntilDone(), 3);
  SE_EXPECT_OK(other.blockHostUntilDone());
  SE_ASSERT_OK(graph.update(record(indices)));
  SE_EXPECT_OK(stream.thenLaunchGraph(graph).blockHostUntilDone());
}

} // namespace
} // namespace streamexecutor::test
