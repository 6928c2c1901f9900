// What is dropped goes away, whatever other streams are doing. The faulty platform counts objects.
#include "FaultyPlatform.h"
#include "conformance/suite/SuiteTest.h"

#include <streamexecutor/Array.h>
#include <streamexecutor/detail/Testing.h>
#include <streamexecutor/interop/Memory.h>

#include <thread>

namespace streamexecutor::test {
namespace {

using namespace std::chrono_literals;

class DroppedObjects : public SuiteTest {
protected:
  void SetUp() override {
    SuiteTest::SetUp();
    memory = upload(Words{0});
    thenUpdate(stream, memory, 1, 0);
    require(stream.blockHostUntilDone());
    require(device.trimMemory());
  }

  /// Whether the background threads make it true, with no call from the test.
  static bool becomesTrue(const std::function<bool()> &condition) {
    for (int attempt = 0; attempt < 30'000 && !condition(); ++attempt)
      std::this_thread::sleep_for(1ms);
    return condition();
  }
  /// A kernel that takes a moment, so that a loop can outrun it.
  Kernel<> createSlowKernel() const {
    return take(device.createKernel<Kernel<>>(MultiKernelLoaderSpec().addHostKernel(
        "slow", [](const HostThread &) { std::this_thread::sleep_for(2ms); })));
  }

  FaultControl &control = findFaultControl();
  GlobalDeviceMemory<Word> memory;
};
INSTANTIATE_TEST_SUITE_P(, DroppedObjects, testing::Values("faulty"), nameAfterDevice);

TEST_P(DroppedObjects, CodeAndGraphsDoNotWaitForAnUnrelatedCallback) {
  for (const bool isHeld : {false, true}) {
    Stream other = take(device.createStream());
    if (isHeld)
      detail::holdInPlugin(other);
    const Gate gate(other);
    const long before = control.liveObjects;
    for (int i = 0; i < 100; ++i) {
      const Affine kernel = load<Affine>("affine");
      const auto record = [&](Stream &s) {
        thenAffine(s, kernel, memory.asSlice(), memory.asSlice(), 1, 1);
      };
      record(stream.thenLaunchGraph(take(device.createGraph(record))));
    }
    constexpr long spareEvents = 50;
    EXPECT_TRUE(becomesTrue([&] { return control.liveObjects < before + spareEvents; }));
  }
  EXPECT_EQ(download(memory), Words{400});
}

TEST_P(DroppedObjects, AnArrayKeepsNoStreamThatReadIt) {
  const auto weights = take(DeviceArray<Word>::zeros(stream, 1));
  const long before = control.liveStreams;
  for (int i = 0; i < 10; ++i)
    take(device.createStream())
        .thenCopyD2D(weights, allocate<Word>(1))
        .setError(make_error("planned"));
  EXPECT_TRUE(becomesTrue([&] { return control.liveStreams == before; }));
}

TEST_P(DroppedObjects, StreamsAreBoundedWhenTheirMakerOutrunsThem) {
  const Kernel<> slow = createSlowKernel();
  const long before = control.liveStreams;
  long most = 0;
  for (int i = 0; i < 1000; ++i) {
    // Each waits for the one before, so they finish far more slowly than they could be made.
    Stream request = take(device.createStream());
    stream.thenWaitFor(request.thenWaitFor(stream).thenLaunch(1, 1, slow));
    most = std::max(most, control.liveStreams - before);
  }
  EXPECT_LE(most, 300);
}

TEST_P(DroppedObjects, StreamsBehindACallbackDoNotStopTheirMaker) {
  Gate gate(stream);
  for (int i = 0; i < 70; ++i)
    thenUpdate(take(device.createStream()).thenWaitFor(stream), allocate<Word>(1), 0, 0);
  EXPECT_FALSE(stream.isDone());
}

TEST_P(DroppedObjects, HostBuffersAreBoundedWhenTheirMakerOutrunsTheCopies) {
  const Kernel<> slow = createSlowKernel();
  const long before = control.livePinned;
  long most = 0;
  for (int i = 0; i < 300; ++i) {
    const auto buffer = take(device.allocateHostMemory<Word>(4 * mebibyte));
    *buffer.getPointer() = i;
    stream.thenLaunch(1, 1, slow).thenCopyH2D(buffer, memory, 1);
    most = std::max(most, control.livePinned - before);
  }
  EXPECT_LE(most, 40);
  EXPECT_EQ(download(memory), Words{299});
}

TEST_P(DroppedObjects, ATrimFreesTheRingOfAStream) {
  const long before = control.livePinned;
  take(device.createStream()).thenCopyH2D(Words{5}, memory);
  EXPECT_EQ(control.livePinned, before + 1);
  SE_EXPECT_OK(device.trimMemory());
  EXPECT_EQ(control.livePinned, before);
}

} // namespace
} // namespace streamexecutor::test
