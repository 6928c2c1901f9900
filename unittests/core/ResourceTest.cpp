// What the library costs in heap, memory and idle CPU.
#include "conformance/suite/SuiteTest.h"
#include "core/HeapWatch.h"

#include <atomic>
#include <ctime>
#include <fstream>
#include <list>
#include <thread>
#include <unistd.h>

namespace streamexecutor::test {
namespace {
using namespace std::chrono_literals;

std::size_t getResidentBytes() {
  std::size_t total = 0;
  std::size_t resident = 0;
  std::ifstream("/proc/self/statm") >> total >> resident;
  return resident * static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
}

class Resources : public SuiteTest {
protected:
  void SetUp() override {
    SuiteTest::SetUp();
    if (isSimulator())
      GTEST_SKIP() << "a simulator's own costs hide the library's";
    memory = upload(Words(64, 0));
    require(thenUpdate(stream, memory, 1, 0).blockHostUntilDone());
  }

  /// Our allocations in 500 calls of `step` and a wait, once the same has been done before.
  std::size_t countInSteadyState(const std::function<void()> &step) {
    const std::function<void()> batch = [&] {
      for (int i = 0; i < 500; ++i)
        step();
      require(stream.blockHostUntilDone());
    };
    for (int i = 0; i < 4; ++i)
      batch();
    // A queue may still grow if the device falls behind, and batching may build a graph late. But a
    // cost per step never stops.
    std::size_t fewest = SIZE_MAX;
    for (int i = 0; i < 20 && fewest != 0; ++i)
      fewest = std::min(fewest, countOurAllocations(batch));
    return fewest;
  }

  /// Expects the process to stay its size while `step` is called as fast as it returns.
  void expectFlatMemory(const std::function<void()> &step) {
    // Enough that 32 bytes for each step would show, where the device is quick enough for that.
    const std::size_t steps = takes("host-function") ? 1'000'000 : 60'000;
    std::size_t warm = 0;
    for (std::size_t i = 0; i < steps; ++i) {
      step();
      if (i == steps / 4)
        warm = getResidentBytes();
    }
    EXPECT_LE(getResidentBytes(), warm + 16 * mebibyte);
    SE_EXPECT_OK(stream.blockHostUntilDone());
  }

  GlobalDeviceMemory<Word> memory;
};
SE_INSTANTIATE_ON_DEVICES(Resources);

TEST_P(Resources, TheCounterSeesTheLibrarysAllocations) {
  EXPECT_GE(countInSteadyState([&] { take(device.createEvent()); }), 500U);
}

TEST_P(Resources, LaunchesDoNotAllocate) {
  const Affine &affine = getAffine();
  const auto sumShared = load<SumShared>("sumShared");
  const auto scratch = SharedDeviceMemory<Word>::makeFromElementCount(8);
  const WordSlice slice = memory.asSlice().slice(0, 32);
  EXPECT_EQ(countInSteadyState([&] {
              stream.thenLaunch(32, 2, affine, memory, memory, 1, 1, 64);
              stream.thenLaunchFor(32, affine, slice, slice, 1, 1, 32);
              stream.thenLaunch(1, 2, sumShared, memory, scratch, 8);
            }),
            0U);
}

TEST_P(Resources, AWarmPoolDoesNotAllocate) {
  if (!isPooling())
    GTEST_SKIP() << "SE_POOL=0";
  EXPECT_EQ(countInSteadyState([&] { thenUpdate(stream, take(stream.allocate<Word>(64)), 0, 0); }),
            0U);
}

TEST_P(Resources, ReplayingAGraphDoesNotAllocate) {
  const Graph graph = take(device.createGraph(
      [&](Stream &s) { thenUpdate(thenUpdate(s, memory, 1, 1), memory, 1, 1); }));
  EXPECT_EQ(countInSteadyState([&] { stream.thenLaunchGraph(graph); }), 0U);
}

TEST_P(Resources, IdleAndHeldStreamsUseNoCpu) {
  std::list<Stream> streams;
  for (int i = 0; i < 8; ++i) {
    Stream &idle = streams.emplace_back(take(device.createStream()));
    require(thenUpdate(idle.thenCallback([] {}), memory, 1, 1).blockHostUntilDone());
  }
  const Event event = take(device.createEvent());
  Gate gate(stream);
  thenUpdate(stream, allocate<Word>(64), 0, 0).thenRecordEvent(event);
  streams.front().thenWaitEvent(event);
  gate.waitUntilReached();
  std::this_thread::sleep_for(100ms);
  const std::clock_t before = std::clock();
  std::this_thread::sleep_for(300ms);
  EXPECT_LT(std::clock() - before, CLOCKS_PER_SEC / 100) << "over 10 ms of CPU time in 300 ms";
}

TEST_P(Resources, AFastProducerUsesBoundedMemory) {
  const auto slow = upload(Words(1024, 0));
  expectFlatMemory([&] { thenUpdate(stream, slow, 1, 1); });
}

TEST_P(Resources, ALoopOfAllocateLaunchDropUsesBoundedMemory) {
  expectFlatMemory([&] { thenUpdate(stream, take(stream.allocate<Word>(64)), 0, 0); });
  expectFlatMemory([&] { thenUpdate(stream, allocate<Word>(64), 0, 0); });
}

TEST_P(Resources, AProducerBehindACallbackIsMadeToWait) {
  std::atomic<std::size_t> queued = 0;
  std::atomic<bool> stop = false;
  const std::size_t before = getResidentBytes();
  Gate gate(stream);
  std::jthread producer([&] {
    for (; !stop && queued < 2'000'000; ++queued)
      thenUpdate(stream, memory, 1, 1);
  });
  for (std::size_t seen = 0; seen == 0 || seen != queued; std::this_thread::sleep_for(50ms))
    seen = queued;
  EXPECT_LE(getResidentBytes(), before + 64 * mebibyte) << "after " << queued << " launches";
  // The waiting producer holds no lock that a drop needs.
  take(device.allocateDeviceMemory<Word>(64));
  stop = true;
  gate.open();
  producer.join();
  EXPECT_EQ(download(memory), Words(64, queued));
}

} // namespace
} // namespace streamexecutor::test
