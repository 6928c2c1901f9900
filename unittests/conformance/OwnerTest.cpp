// Memory that comes with an owner of the user's.
#include "conformance/suite/SuiteTest.h"

#include <streamexecutor/interop/Memory.h>

#include <future>
#include <mutex>

namespace streamexecutor::test {
namespace {

class Owners : public SuiteTest {
protected:
  /// Queues a fill of wrapped memory, whose owner calls `onRelease`, and drops it. False if the
  /// device wraps no address.
  bool fillAndDrop(const std::function<void()> &onRelease) {
    const Expected<Word *> address = backing.getDevicePointer();
    if (!address || !interop::wrapMemory(device, *address, 1))
      return false;
    Gate gate(stream);
    const std::shared_ptr<const void> owner(*address, [=](const void *) { onRelease(); });
    stream.thenFill(take(interop::wrapMemory(device, *address, 1, owner)), 1);
    return true;
  }
  void SetUp() override {
    SuiteTest::SetUp();
    backing = allocate<Word>(1);
  }

  GlobalDeviceMemory<Word> backing;
};
SE_INSTANTIATE_ON_DEVICES(Owners);

TEST_P(Owners, MayNeedALockThatIsHeldAroundOurCalls) {
  std::mutex interpreter;
  std::promise<void> released;
  std::unique_lock held(interpreter);
  if (!fillAndDrop([&] {
        std::unique_lock{interpreter}.unlock();
        released.set_value();
      }))
    GTEST_SKIP() << "the device wraps no address";
  SE_EXPECT_OK(stream.blockHostUntilDone());
  SE_EXPECT_OK(device.trimMemory());

  // The stalled deleter keeps nothing else from being freed.
  const std::uint64_t before = device.getStats().bytesReserved;
  stream.thenFill(allocate<Word>(mebibyte), 1);
  SE_EXPECT_OK(device.trimMemory());
  EXPECT_EQ(device.getStats().bytesReserved, before);
  held.unlock();
  released.get_future().wait();
}

TEST_P(Owners, MayCallTheLibraryAsTheyAreReleased) {
  std::promise<Error> outcome;
  if (!fillAndDrop([&] { outcome.set_value(device.trimMemory()); }))
    GTEST_SKIP() << "the device wraps no address";
  SE_EXPECT_OK(outcome.get_future().get());
}

} // namespace
} // namespace streamexecutor::test
