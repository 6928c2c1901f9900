// When a launch is held, and when it is handed over.
#include "BatchingTest.h"
#include "support/Gate.h"

#include <streamexecutor/interop/CUDA.h>

#include <sys/wait.h>

#include <thread>

namespace streamexecutor::test {
namespace {

using namespace std::chrono_literals;
using Ints = GlobalDeviceMemory<int>;
using Names = std::vector<std::string>;

class Holding : public BatchingTest {
protected:
  static Names takeNames() {
    Names names;
    for (const fake::Work &work : fake::takeWork())
      names.push_back(work.name);
    return names;
  }

  /// `sign` must hand over what every stream holds, and end batching in Auto mode for good.
  void expectEndsAuto(const std::function<void(const Ints &, const Event &)> &sign) {
    runAlone([&] {
      const Ints memory = take(device.allocateDeviceMemory<int>(8));
      const Event event = take(device.createEvent());
      Stream first = createWarmStream(), second = createWarmStream();
      Stream on = createWarmStream(Batching::On);
      first.thenRecordEvent(event);
      holdTwo(first);
      holdTwo(second);
      sign(memory, event);
      EXPECT_EQ(countHeld(), 0U);
      Stream later = take(device.createStream());
      EXPECT_FALSE(holdsAny(first, a));
      EXPECT_FALSE(holdsAny(later, a));
      EXPECT_TRUE(holdsAny(on, a));
    });
  }
};

TEST_F(Holding, TheFirstLaunchAfterAWaitGoesAtOnce) {
  Stream stream = createWarmStream();
  for (int round = 0; round < 3; ++round) {
    launch(stream, a);
    EXPECT_EQ(countHeld(), 0U);
    launch(stream, a, 2);
    EXPECT_EQ(countHeld(), 2U);
    SE_EXPECT_OK(stream.blockHostUntilDone());
  }
}

TEST_F(Holding, ALaunchAfterAPauseGoesAtOnce) {
  Stream stream = createWarmStream();
  for (int i = 0; i < 10; ++i) {
    launch(stream, a);
    EXPECT_EQ(countHeld(), 0U);
    fake::advanceClock(15us);
  }
}

TEST_F(Holding, AHeldLaunchIsHandedOverByItsDeadlineWithNoFurtherCall) {
  Stream stream = createWarmStream();
  holdTwo(stream);
  fake::advanceClock(25us);
  ASSERT_TRUE(eventually([&] { return countHeld() == 0; }));
  EXPECT_EQ(getNumbers(fake::takeWork()), countUp(1, 3));
}

TEST_F(Holding, AFullQueueDoesNotDelayAnotherStreamsDeadline) {
  Stream full = createWarmStream(), other = createWarmStream();
  fake::setBehaviour({.blockedNumber = 2});
  holdTwo(full);
  fake::advanceClock(25us);
  ASSERT_TRUE(eventually(fake::isBlocked));
  holdTwo(other);
  fake::advanceClock(25us);
  EXPECT_TRUE(eventually([&] { return countHeld() == 2; }));
  fake::setBehaviour({});
  SE_EXPECT_OK(full.blockHostUntilDone());
  EXPECT_EQ(getNumbers(fake::takeWork()), (std::vector<std::uint32_t>{1, 4, 5, 6, 2, 3}));
}

TEST_F(Holding, TheTimerSleepsOnceTheProgramIsIdleAndWakesForMoreWork) {
  Stream stream = createWarmStream();
  fake::advanceClock(10ms);
  EXPECT_TRUE(eventually([] {
    const std::size_t before = fake::countClockReads();
    std::this_thread::sleep_for(50ms);
    return fake::countClockReads() == before;
  }));
  warmUp(stream);
  holdTwo(stream);
  fake::advanceClock(25us);
  EXPECT_TRUE(eventually([&] { return countHeld() == 0; }));
}

TEST_F(Holding, EveryWaitAndQueryHandsOverFirstFromAnyThread) {
  Stream stream = createWarmStream();
  const std::vector<std::function<Error()>> calls{
      [&] { return stream.blockHostUntilDone(); }, [&] { return stream.query().takeError(); },
      [&] { return stream.blockHostUntilDone(1s); }, [&] { return stream.reset(); },
      [&] { return stream.flush(); }};
  for (const auto &call : calls) {
    holdTwo(stream);
    std::thread([&] { SE_EXPECT_OK(call()); }).join();
    EXPECT_EQ(countHeld(), 0U);
  }
}

TEST_F(Holding, ASynchronousCopyHandsOverTheLaunchesThatUseItsMemory) {
  using Mixed = Kernel<std::uint32_t, std::uint8_t, Ints, std::array<char, 13>>;
  const Mixed mixed = load<Mixed>("mixed");
  const Ints memory = take(device.allocateDeviceMemory<int>(8));
  Stream stream = createWarmStream();
  for (int i = 0; i < 3; ++i)
    stream.thenLaunch(1, 1, mixed, ++queued, 0, memory, std::array<char, 13>{});
  ASSERT_EQ(countHeld(), 2U);
  std::vector<int> values(8);
  SE_EXPECT_OK(device.synchronousCopyD2H(memory, values));
  EXPECT_EQ(takeNames(), (Names{"mixed", "mixed", "mixed", "cuStreamSynchronize",
                                "cuMemcpyDtoHAsync", "cuStreamSynchronize"}));
}

TEST_F(Holding, OtherWorkFollowsTheHeldLaunches) {
  const Ints memory = take(device.allocateDeviceMemory<int>(1 << 20));
  const auto bytes = take(device.allocateDeviceMemory<char>(7));
  const auto pinned = take(device.allocateHostMemory<int>(1 << 20));
  const Event event = take(device.createEvent()), foreign = take(device.createEvent());
  const Graph graph = take(device.createGraph([&](Stream &s) { s.thenLaunch(1, 1, b, 0); }));
  Stream stream = createWarmStream(), other = createWarmStream();
  other.thenRecordEvent(foreign);
  const auto half = [&](int index) { return memory.asSlice().slice(index << 19, 1 << 19); };
  const std::vector<std::pair<std::string, std::function<void()>>> others{
      {"cuMemcpyHtoDAsync", [&] { stream.thenCopyH2D(pinned, memory); }},
      {"cuMemcpyDtoHAsync", [&] { stream.thenCopyD2H(memory, pinned); }},
      {"cuMemcpyDtoDAsync", [&] { stream.thenCopyD2D(half(0), half(1)); }},
      {"cuMemsetD8Async", [&] { stream.thenFill(bytes, 'x'); }},
      {"cuEventRecord", [&] { stream.thenRecordEvent(event); }},
      {"cuStreamWaitEvent", [&] { stream.thenWaitEvent(foreign); }},
      {"b", [&] { stream.thenLaunchGraph(graph); }}};
  for (const auto &[name, queue] : others) {
    startAfresh();
    holdTwo(stream);
    queue();
    EXPECT_EQ(takeNames(), (Names{"a", "a", "a", name}));
  }
  SE_EXPECT_OK(stream.blockHostUntilDone());
}

TEST_F(Holding, ACallbackRunsAfterTheHeldLaunchesAndFlushDoesNotWaitForIt) {
  Stream stream = createWarmStream();
  holdTwo(stream);
  Gate gate(stream);
  gate.waitUntilReached();
  EXPECT_EQ(countHeld(), 0U);
  launch(stream, a, 100);
  SE_EXPECT_OK(stream.flush());
  EXPECT_EQ(countHeld(), 100U);
  gate.open();
  SE_EXPECT_OK(stream.blockHostUntilDone());
  EXPECT_EQ(getNumbers(fake::takeWork()), countUp(1, 103));
}

TEST_F(Holding, FlushHandsOverWhatIsBehindALargeDownload) {
  constexpr std::size_t count = 1 << 20;
  std::vector<int> values(count);
  Stream stream = createWarmStream(Batching::On);
  stream.thenCopyD2H(take(device.allocateDeviceMemory<int>(count)), values);
  launch(stream, a, 100);
  SE_EXPECT_OK(stream.flush());
  EXPECT_EQ(countHeld(), 0U);
  SE_EXPECT_OK(stream.blockHostUntilDone());
}

TEST_F(Holding, ADroppedStreamStillRunsWhatItHeld) {
  Stream stream = createWarmStream();
  holdTwo(stream);
  stream = {};
  ASSERT_TRUE(eventually([&] { return countHeld() == 0; }));
  EXPECT_EQ(getNumbers(fake::takeWork()), countUp(1, 3));
}

TEST_F(Holding, ACallThatWaitsForTheWholeDeviceHandsOverFirst) {
  Stream stream = createWarmStream();
  holdTwo(stream);
  load("b");
  EXPECT_EQ(countHeld(), 0U);
}

TEST_F(Holding, OffHoldsNothing) {
  Stream stream = take(device.createStream({.batching = Batching::Off}));
  EXPECT_FALSE(holdsAny(stream, a));
}

TEST_F(Holding, AutoHoldsNothingWhileTheThreadHasAContext) {
  Stream first = createWarmStream(), second = createWarmStream();
  Stream on = createWarmStream(Batching::On);
  holdTwo(first);
  fake::setContextCurrent(true);
  launch(second, a);
  EXPECT_EQ(countHeld(), 0U) << "a device-wide wait must cover the thread's earlier launches";
  EXPECT_FALSE(holdsAny(first, a));
  EXPECT_TRUE(holdsAny(on, a));
  fake::setContextCurrent(false);
  EXPECT_TRUE(holdsAny(first, a));
}

TEST_F(Holding, TakingARawAddressEndsAuto) {
  expectEndsAuto([](const Ints &memory, const Event &) { take(memory.getDevicePointer()); });
  expectEndsAuto(
      [](const Ints &memory, const Event &) { take(interop::cuda::getPointer(memory)); });
}

TEST_F(Holding, TakingANativeHandleEndsAuto) {
  expectEndsAuto([&](const Ints &, const Event &) { take(interop::cuda::getOrdinal(device)); });
  expectEndsAuto([&](const Ints &, const Event &) { take(interop::cuda::getContext(device)); });
  expectEndsAuto([](const Ints &, const Event &event) { take(interop::cuda::getEvent(event)); });
  expectEndsAuto([&](const Ints &, const Event &) {
    take(interop::cuda::getStream(take(device.createStream())));
  });
}

TEST_F(Holding, WrappingEndsAuto) {
  expectEndsAuto([&](const Ints &, const Event &) {
    take(interop::wrapMemory(device, reinterpret_cast<int *>(4096), 8));
  });
  expectEndsAuto(
      [&](const Ints &, const Event &) { take(interop::cuda::wrapStream(device, nullptr)); });
}

TEST_F(Holding, AStreamWhoseHandleIsOutHoldsNothingEvenIfOn) {
  runAlone([&] {
    Stream stream = createWarmStream(Batching::On);
    holdTwo(stream);
    take(interop::cuda::getStream(stream));
    EXPECT_EQ(countHeld(), 0U);
    EXPECT_FALSE(holdsAny(stream, a));
  });
}

TEST_F(Holding, ExitHandsOverWhatAStaticDestructorLaunches) {
  static Stream *stream = nullptr;
  static const Numbered *kernel = nullptr;
  runAlone([&] {
    stream = new Stream(createWarmStream());
    kernel = new Numbered(a);
    holdTwo(*stream);
    std::atexit([] {
      for (std::uint32_t number = 4; number <= 6; ++number)
        stream->thenLaunch(32, 1, *kernel, number);
    });
    fake::callAtShutdown([] {
      for (std::uint32_t number = 7; number <= 9; ++number)
        stream->thenLaunch(32, 1, *kernel, number);
      if (getNumbers(fake::takeWork()) != countUp(1, 9))
        _exit(1);
    });
  });
}

TEST_F(Holding, AForkedChildNeitherRunsNorWaitsForTheParentsLaunches) {
  Stream stream = createWarmStream();
  holdTwo(stream);
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    static const std::size_t launches = fake::getCounts().launches;
    fake::callAtShutdown([] { _exit(fake::getCounts().launches == launches ? 0 : 1); });
    const bool isRefused = stream.flush().getCode() == ErrorCode::Unavailable;
    stream = {};
    isRefused ? std::exit(2) : _exit(3);
  }
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
  SE_EXPECT_OK(stream.blockHostUntilDone());
  EXPECT_EQ(getNumbers(fake::takeWork()), countUp(1, 3));
}

} // namespace
} // namespace streamexecutor::test
