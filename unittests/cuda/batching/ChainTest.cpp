// What reaches the driver through chains, and what they cost.
#include "BatchingTest.h"

#include <streamexecutor/interop/Memory.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <random>
#include <set>
#include <thread>

namespace streamexecutor::test {
namespace {

using namespace std::chrono_literals;
using Ints = GlobalDeviceMemory<int>;

class Chains : public BatchingTest {
protected:
  /// Launches `kernel` between others until chains are built, and gives the log of one more run.
  Log mixIn(const std::function<void(Stream &)> &special) {
    Stream stream = createWarmStream();
    const auto loop = [&] {
      for (int i = 0; i < 10; ++i) {
        launch(stream, a, 10);
        special(stream);
      }
    };
    settle(stream, loop);
    loop();
    require(stream.blockHostUntilDone());
    return fake::takeWork();
  }
};

template <typename... Values> std::string toBytes(const Values &...values) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char *>(&values), sizeof values), ...);
  return bytes;
}

TEST_F(Chains, ALoopOfAnyLengthIsReplayedWithNothingToPatch) {
  for (const std::uint32_t length : {1, 2, 7, 33, 64, 97, 300}) {
    Stream stream = createWarmStream();
    std::mt19937 random(length);
    std::vector<Numbered> kernels;
    while (kernels.size() < length)
      kernels.push_back(std::array{a, b, c}[random() % 3]);
    const auto loop = [&] {
      for (std::uint32_t i = 0; i < 2400 / length * length; ++i)
        stream.thenLaunch(32, 1, kernels[i % length], i % length + 1);
    };
    settle(stream, loop);
    const fake::Counts before = fake::getCounts();
    loop();
    SE_ASSERT_OK(stream.blockHostUntilDone());
    const fake::Counts after = fake::getCounts();
    EXPECT_EQ(after.patches, before.patches) << length;
    EXPECT_LE(after.replays - before.replays, 2400U / 40) << length;
    EXPECT_GE(countFromGraphs(fake::takeWork()) + 2, after.launches - before.launches) << length;
  }
}

TEST_F(Chains, AnOuterLoopDoesNotUnsettleTheBatchesOfAnInnerOne) {
  Stream stream = createWarmStream();
  const auto round = [&] {
    launch(stream, c);
    for (int i = 0; i < 333; ++i)
      for (const Numbered &kernel : {a, b, b})
        launch(stream, kernel);
  };
  settle(stream, round);
  std::set<std::size_t> replaysOfARound;
  for (int i = 0; i < 50; ++i) {
    const std::size_t before = fake::getCounts().replays;
    round();
    SE_ASSERT_OK(stream.blockHostUntilDone());
    replaysOfARound.insert(fake::getCounts().replays - before);
  }
  // At some point the first launch gets a chain of its own.
  EXPECT_LE(*replaysOfARound.rbegin(), *replaysOfARound.begin() + 1);
}

TEST_F(Chains, AKernelThatIsOftenLaunchedAloneGetsAChainAndStillGoesAtOnce) {
  const Numbered dependent = take(b.withOptions({.programmaticDependent = true}));
  Stream stream = createWarmStream();
  settle(stream, [&] { launch(stream, a); });
  launch(stream, a);
  SE_ASSERT_OK(stream.flush());
  fake::setBehaviour({.refusedNumber = 2});
  launch(stream, a);
  SE_EXPECT_ERROR(stream.getStatus(), InvalidArgument, "launch of 'a'");
  Log log = fake::takeWork();
  EXPECT_EQ(getNumbers(log), countUp(1, 1));
  EXPECT_EQ(countFromGraphs(log), 1U);

  // A chain would keep the dependent launch from overlapping the one before it.
  fake::setBehaviour({});
  SE_EXPECT_ERROR(stream.reset(), InvalidArgument);
  const auto pair = [&] {
    launch(stream, a);
    launch(stream, dependent);
  };
  settle(stream, pair);
  pair();
  log = fake::takeWork();
  ASSERT_EQ(log.size(), 2U);
  EXPECT_EQ(countFromGraphs(log), 0U);
  EXPECT_TRUE(log[1].startsEarly);
}

TEST_F(Chains, EveryArgumentAndShapeIsTheOneThatWasQueued) {
  using Odd = std::array<char, 13>;
  using Mixed = Kernel<std::uint32_t, std::uint8_t, Ints, Odd>;
  const Mixed mixed = load<Mixed>("mixed");
  const Ints memory = take(device.allocateDeviceMemory<int>(8));
  Stream stream = createWarmStream();
  std::mt19937 random(1);
  std::vector<std::pair<std::string, unsigned>> expected;
  // Each part changes seldom, so that many launches differ from their node in that part alone.
  const auto rarely = [&] { return random() % 8 == 0 ? 1 : 0; };
  const auto loop = [&] {
    expected.clear();
    for (int i = 0; i < 1000; ++i) {
      const std::uint32_t number = 1 + rarely();
      const auto small = static_cast<std::uint8_t>(rarely());
      const int offset = rarely(), blocks = 1 + rarely();
      Odd odd{};
      odd.back() = static_cast<char>(rarely());
      stream.thenLaunch(1, blocks, mixed, number, small, memory.asSlice().slice(offset), odd);
      expected.emplace_back(
          toBytes(number, small, static_cast<const int *>(memory.getHandle()) + offset, odd),
          blocks);
    }
  };
  settle(stream, loop);
  loop();
  SE_ASSERT_OK(stream.flush());
  const Log log = fake::takeWork();
  EXPECT_GT(countFromGraphs(log), 990U);
  ASSERT_EQ(log.size(), expected.size());
  for (std::size_t i = 0; i < log.size(); ++i)
    ASSERT_EQ(std::pair(log[i].arguments, log[i].blocks), expected[i]) << i;
}

TEST_F(Chains, LaunchesThatAChainCannotTakeGoDirectlyAndInOrder) {
  using Large = Kernel<std::uint32_t, std::array<char, 2000>>;
  const Large large = load<Large>("large");
  std::vector<std::function<void(Stream &)>> specials{
      [&](Stream &s) { s.thenLaunch(1, 1, large, ++queued, std::array<char, 2000>{}); }};
  for (const Numbered &kernel : {take(b.withOptions({.cooperative = true})),
                                 take(b.withOptions({.cluster = GridDimensions{1}})),
                                 load("hasClusters"), load("launchesOthers")})
    specials.emplace_back([this, kernel](Stream &s) { launch(s, kernel); });
  for (const auto &special : specials) {
    const Log log = mixIn(special);
    EXPECT_EQ(getNumbers(log), countUp(1, 110));
    EXPECT_GT(countFromGraphs(log), 80U);
    for (const fake::Work &work : log)
      EXPECT_TRUE(work.name == "a" || !work.isFromGraph) << work.name;
  }
}

TEST_F(Chains, OnlyDependentLaunchesStartEarly) {
  const Numbered dependent = take(b.withOptions({.programmaticDependent = true}));
  const Log log = mixIn([&](Stream &s) { launch(s, dependent, 20); });
  EXPECT_EQ(getNumbers(log), countUp(1, 300));
  for (const fake::Work &work : log)
    EXPECT_TRUE(work.name == "b" || !work.startsEarly);
  // The first launch of a batch has no edge to start early on.
  EXPECT_GE(std::ranges::count(log, true, &fake::Work::startsEarly), 190);
  EXPECT_GE(countFromGraphs(log), 290U);
}

TEST_F(Chains, SmallCopiesAndFillsJoinTheChain) {
  const auto memory = take(device.allocateDeviceMemory<std::uint16_t>(1200));
  const auto *start = static_cast<const std::uint16_t *>(memory.getHandle());
  const auto first = memory.asSlice().slice(0, 600), second = memory.asSlice().slice(600, 600);
  const Log log = mixIn([&](Stream &s) { s.thenFill(first, 0x1234).thenCopyD2D(first, second); });
  ASSERT_EQ(log.size(), 121U);
  EXPECT_GE(countFromGraphs(log), 119U);
  EXPECT_EQ(log[10].arguments, toBytes(start, 0x12341234, 300));
  EXPECT_EQ(log[11].arguments, toBytes(start + 600, start, 300));
  EXPECT_EQ(log[11].blocks, 2U);
}

TEST_F(Chains, NoKernelWritesWrappedMemoryWhichMayBeConstant) {
  runAlone([&] {
    const auto memory = take(interop::wrapMemory(device, reinterpret_cast<char *>(4096), 8));
    Stream stream = createWarmStream(Batching::On);
    holdTwo(stream);
    stream.thenFill(memory, 'x');
    EXPECT_EQ(fake::takeWork().back().name, "cuMemsetD8Async");
  });
}

TEST_F(Chains, NoChainOutlivesItsModuleThoughANewKernelGetsTheSameHandle) {
  Stream stream = createWarmStream();
  unsigned lastModule = 0;
  for (int round = 0; round < 3; ++round) {
    Numbered kernel = load("b");
    const auto loop = [&] {
      for (int i = 0; i < 200; ++i)
        stream.thenLaunch(1, 1, kernel, 1);
    };
    settle(stream, loop);
    loop();
    kernel = {}; // Some of its launches are still held.
    SE_ASSERT_OK(stream.blockHostUntilDone());
    SE_ASSERT_OK(device.trimMemory());
    const Log log = fake::takeWork();
    EXPECT_GE(countFromGraphs(log), 199U);
    EXPECT_GT(log[0].module, lastModule);
    lastModule = log[0].module;
    EXPECT_EQ(std::ranges::count(log, lastModule, &fake::Work::module), 200);
  }
}

TEST_F(Chains, AThousandStreamsShareABoundedNumberAndQuietOnesGiveThemUp) {
  const fake::Counts before = fake::getCounts();
  std::vector<Stream> streams;
  for (int i = 0; i < 1000; ++i) {
    Stream &stream = streams.emplace_back(createWarmStream());
    for (int round = 0; round < 2; ++round) {
      launch(stream, a, 80);
      SE_ASSERT_OK(stream.blockHostUntilDone());
    }
    ASSERT_EQ(getNumbers(fake::takeWork()), countUp(1, 160));
  }
  EXPECT_LE(fake::getCounts().liveGraphs, before.liveGraphs + 96);
  EXPECT_LE(fake::getCounts().liveNodes, before.liveNodes + 3072);
  EXPECT_GT(fake::getCounts().liveGraphs, before.liveGraphs + 90) << "the limit was not reached";

  fake::advanceClock(1s);
  Stream busy = createWarmStream();
  settle(busy, [&] { launch(busy, b, 500); });
  launch(busy, b, 500);
  SE_ASSERT_OK(busy.blockHostUntilDone());
  EXPECT_GE(countFromGraphs(fake::takeWork()), 499U);

  streams.clear();
  busy = {};
  EXPECT_LE(fake::getCounts().liveGraphs, before.liveGraphs);
}

TEST_F(Chains, OnceGraphsHaveFilledTheDriversPoolsOnlyAnIdleDeviceGetsMore) {
  runAlone([&] {
    const Graph graph = take(device.createGraph([&](Stream &s) { launch(s, a, 4000); }));
    Stream stream = createWarmStream();
    const std::size_t before = fake::getCounts().builds;
    fake::setBehaviour({.isBusy = true});
    settle(stream, [&] { launch(stream, a, 500); });
    EXPECT_EQ(fake::getCounts().builds, before);
    fake::setBehaviour({});
    settle(stream, [&] { launch(stream, a, 500); });
    EXPECT_GT(fake::getCounts().builds, before);
  });
}

TEST_F(Chains, NoChainIsReplayedIntoADeepQueueAndOnlyAFullOneMakesALaunchWait) {
  const Event event = take(device.createEvent());
  for (const int burst : {1, 5, 20'000}) {
    Stream stream = createWarmStream();
    settle(stream, [&] { launch(stream, a, std::min(burst, 1000)); });
    const fake::Counts before = fake::getCounts();
    fake::setBehaviour({.isStalled = true});
    std::jthread launcher([&] {
      for (int i = 0; i < 20'000; i += burst) {
        launch(stream, a, burst);
        stream.thenRecordEvent(event);
      }
    });
    const auto countLaunched = [&] { return fake::getCounts().launches - before.launches; };
    EXPECT_TRUE(eventually([&] {
      const std::size_t launched = countLaunched();
      std::this_thread::sleep_for(20ms);
      return launched >= 500 && countLaunched() == launched;
    })) << burst;
    EXPECT_LT(countLaunched(), 9000U) << burst;
    EXPECT_LE(fake::getCounts().replays - before.replays, 128U) << burst;
    SE_EXPECT_OK(stream.flush()); // It does not wait behind the launch.
    fake::setBehaviour({});
    launcher.join();
    SE_EXPECT_OK(stream.blockHostUntilDone());
    EXPECT_EQ(getNumbers(fake::takeWork()), countUp(1, 20'000));
  }
}

// Each stream's thread launches loops and noise, while time jumps and others flush and unload.
TEST_F(Chains, RandomWorkOnManyThreadsArrivesOnceAndInOrder) {
  constexpr unsigned streamCount = 3;
  constexpr std::uint32_t launchesEach = 20'000;
  const std::array kernels{a, b, take(c.withOptions({.programmaticDependent = true}))};
  std::vector<Stream> streams;
  while (streams.size() < streamCount)
    streams.push_back(createWarmStream());

  std::vector<std::string> expected(streamCount);
  std::atomic<unsigned> running = streamCount;
  std::vector<std::jthread> threads;
  for (unsigned index = 0; index < streamCount; ++index)
    threads.emplace_back([&, index] {
      std::mt19937 random(index);
      for (std::uint32_t number = 1, period = 0; number <= launchesEach; ++number) {
        if (number % 2500 == 0)
          period = random() % 2 ? 0 : 1 + random() % 20;
        const std::size_t kernel = (period ? number % period : random()) % kernels.size();
        streams[index].thenLaunch(32, 1, kernels[kernel], index * launchesEach + number);
        expected[index] += static_cast<char>('a' + kernel);
        if (random() % 400 == 0)
          fake::advanceClock(std::chrono::microseconds(random() % 60));
      }
      --running;
    });
  for (std::mt19937 random(9); running > 0; std::this_thread::sleep_for(2ms)) {
    const Stream &stream = streams[random() % streamCount];
    SE_EXPECT_OK(random() % 2 ? stream.blockHostUntilDone() : stream.query().takeError());
    if (random() % 4 == 0)
      load("a");
  }
  threads.clear();
  for (const Stream &stream : streams)
    SE_EXPECT_OK(stream.blockHostUntilDone());

  const Log log = fake::takeWork();
  std::vector<std::string> seen(streamCount);
  for (const fake::Work &work : log) {
    if (work.number == 0)
      continue;
    std::string &names = seen[(work.number - 1) / launchesEach];
    ASSERT_EQ((work.number - 1) % launchesEach, names.size());
    ASSERT_TRUE(work.name == "c" || !work.startsEarly);
    names += work.name;
  }
  EXPECT_TRUE(seen == expected);
  EXPECT_GT(countFromGraphs(log), launchesEach / 10);
}

} // namespace
} // namespace streamexecutor::test
