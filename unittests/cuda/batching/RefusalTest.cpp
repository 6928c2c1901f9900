// What happens when the driver refuses a launch or a chain.
#include "BatchingTest.h"

#include <streamexecutor/Array.h>

#include <algorithm>

namespace streamexecutor::test {
namespace {

using namespace std::chrono_literals;
using Ints = GlobalDeviceMemory<int>;

class Refusals : public BatchingTest {};

TEST_F(Refusals, ALaunchThatTheDriverWouldRefuseFailsInItsOwnCall) {
  const Numbered picky = load("needsBlocksOf32");
  Stream stream = createWarmStream();
  launch(stream, picky, 3);
  ASSERT_EQ(countHeld(), 2U);
  stream.thenLaunch(64, 1, picky, 4);
  SE_EXPECT_ERROR(stream.getStatus(), InvalidArgument, "launch of 'needsBlocksOf32'");
  EXPECT_EQ(getNumbers(fake::takeWork()), countUp(1, 3));
}

TEST_F(Refusals, AHeldLaunchThatIsRefusedIsNamedAndStopsAllThatFollows) {
  const Event before = take(device.createEvent()), after = take(device.createEvent());
  const Ints memory = take(device.allocateDeviceMemory<int>(8));
  const auto pinned = take(device.allocateHostMemory<int>(8));
  Stream stream = createWarmStream(), waiter = createWarmStream();
  const auto loop = [&] {
    launch(stream, a, 29);
    launch(stream, b);
    launch(stream, c, 100);
  };
  settle(stream, loop);
  fake::setBehaviour({.refusedNumber = 30});
  stream.thenRecordEvent(before);
  loop();
  stream.thenCopyD2H(memory, pinned).thenRecordEvent(after);
  launch(waiter.thenWaitEvent(after), a);

  SE_EXPECT_OK(before.blockHostUntilDone());
  SE_EXPECT_ERROR(after.query(), InvalidArgument, "launch of 'b'");
  SE_EXPECT_ERROR(after.blockHostUntilDone(), InvalidArgument, "launch of 'b'");
  SE_EXPECT_ERROR(waiter.blockHostUntilDone(), InvalidArgument, "launch of 'b'");
  SE_EXPECT_ERROR(stream.reset(), InvalidArgument, "launch of 'b'");
  const Log log = fake::takeWork();
  EXPECT_EQ(getNumbers(log), countUp(1, 29));
  EXPECT_EQ(std::ranges::count(log, "cuMemcpyDtoHAsync", &fake::Work::name), 0);

  fake::setBehaviour({});
  startAfresh();
  loop();
  SE_EXPECT_OK(stream.blockHostUntilDone());
  EXPECT_EQ(getNumbers(fake::takeWork()), countUp(1, 130));
}

TEST_F(Refusals, ARefusalAtTheDeadlineReachesTheNextWaitAndSkipsItsCallback) {
  Stream stream = createWarmStream();
  fake::setBehaviour({.refusedNumber = 3});
  holdTwo(stream);
  fake::advanceClock(25us);
  ASSERT_TRUE(eventually([&] { return countHeld() == 1; }));
  launch(stream, b);
  bool wasCalled = false;
  SE_EXPECT_ERROR(stream.thenCallback([&] { wasCalled = true; }).blockHostUntilDone(),
                  InvalidArgument, "launch of 'a'");
  EXPECT_FALSE(wasCalled);
  EXPECT_EQ(getNumbers(fake::takeWork()), countUp(1, 2));
}

TEST_F(Refusals, AreReportedByAFlush) {
  Stream stream = createWarmStream();
  fake::setBehaviour({.refusedNumber = 3});
  holdTwo(stream);
  SE_EXPECT_ERROR(stream.flush(), InvalidArgument, "launch of 'a'");
  SE_EXPECT_ERROR(stream.reset(), InvalidArgument);
}

TEST_F(Refusals, OfAReaderOfAnArrayReachNoWriter) {
  Stream reader = createWarmStream(), writer = createWarmStream();
  // Copies and fills of whole words would be launches.
  const auto array = take(DeviceArray<char>::empty(writer, 7));
  reader.thenCopyD2D(array, take(device.allocateDeviceMemory<char>(7)));
  fake::setBehaviour({.refusedNumber = 3});
  launch(reader, a, 3);
  SE_EXPECT_OK(writer.thenFill(array, char{1}).blockHostUntilDone());
  SE_EXPECT_ERROR(reader.reset(), InvalidArgument, "launch of 'a'");
}

TEST_F(Refusals, DoNotLoseAWaitThatWorkAfterTheResetNeeds) {
  const Event event = take(device.createEvent());
  Stream stream = createWarmStream(), other = createWarmStream();
  other.thenRecordEvent(event);
  fake::setBehaviour({.refusedNumber = 3});
  holdTwo(stream);
  SE_EXPECT_ERROR(stream.thenWaitEvent(event).reset(), InvalidArgument);
  EXPECT_EQ(std::ranges::count(fake::takeWork(), "cuStreamWaitEvent", &fake::Work::name), 1);
}

TEST_F(Refusals, IfTheDriverRefusesGraphsEveryLaunchStillRunsOnce) {
  for (const fake::Behaviour &behaviour : {fake::Behaviour{.refusesBuilds = true},
                                           {.refusesPatches = true},
                                           {.refusesReplays = true}}) {
    Stream stream = createWarmStream();
    if (!behaviour.refusesBuilds)
      settle(stream, [&] { launch(stream, a, 500); });
    fake::setBehaviour(behaviour);
    launch(stream, a, 2000);
    SE_EXPECT_OK(stream.blockHostUntilDone());
    EXPECT_EQ(getNumbers(fake::takeWork()), countUp(1, 2000));
    fake::setBehaviour({});
  }
}

} // namespace
} // namespace streamexecutor::test
