// Who waits for whom when memory changes hands behind callbacks.
#include "conformance/suite/SuiteTest.h"

#include <streamexecutor/interop/Memory.h>

namespace streamexecutor::test {
namespace {

class Handover : public SuiteTest {};
SE_INSTANTIATE_ON_DEVICES(Handover);

TEST_P(Handover, BorrowedMemoryWaitsForAReplayThatIsBehindACallback) {
  SE_REQUIRE_CAPABILITY(DevicePointers);
  const auto real = upload(Words(8, 1));
  auto borrowed = interop::wrapMemory(device, take(real.getDevicePointer()), 8);
  if (borrowed.takeError().getCode() == ErrorCode::Unsupported)
    GTEST_SKIP() << "the device wraps no memory";
  GlobalDeviceMemory<Word> memory = take(std::move(borrowed));
  Graph graph = take(device.createGraph([&](Stream &s) { thenUpdate(s, memory, 1, 1); }));
  Gate gate(stream);
  stream.thenLaunchGraph(graph);
  graph = {};
  expectWaitsFor(gate, [&] { memory = {}; });
  EXPECT_EQ(download(real), Words(8, 2));
}

TEST_P(Handover, AStreamThatFailsStillWaitsForABlocksPreviousOwner) {
  if (!isPooling())
    GTEST_SKIP() << "SE_POOL=0";
  require(device.trimMemory());
  Stream other = take(device.createStream());
  auto memory = allocate<Word>(1000);
  const void *block = memory.getHandle();
  Gate previousOwner(stream);
  stream.thenFill(memory, 7);
  memory = {};
  memory = take(stream.allocate<Word>(1000));
  ASSERT_EQ(memory.getHandle(), block);

  Gate failing(other);
  other.thenFill(memory, 1);
  failing.open(make_error("planned"));
  expectWaitsFor(previousOwner, [&] {
    SE_EXPECT_ERROR(other.reset(), Internal, "planned");
    SE_EXPECT_OK(other.thenFill(memory, 2).blockHostUntilDone());
  });
  EXPECT_EQ(download(memory), Words(1000, 2));
}

TEST_P(Handover, AGraphsLastCallbackMayCopyItsMemory) {
  const auto memory = upload(Words(8, 1));
  Words seen(8);
  const Graph graph = take(device.createGraph([&](Stream &s) {
    thenUpdate(s, memory, 1, 1).thenCallback([&] {
      return device.synchronousCopyD2H(memory, seen);
    });
  }));
  SE_EXPECT_OK(stream.thenLaunchGraph(graph).blockHostUntilDone());
  EXPECT_EQ(seen, Words(8, 2));
}

} // namespace
} // namespace streamexecutor::test
