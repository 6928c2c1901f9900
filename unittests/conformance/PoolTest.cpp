// The pool recycles memory safely, and keeps little of it.
#include "conformance/suite/SuiteTest.h"

#include <streamexecutor/detail/Testing.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <thread>

namespace streamexecutor::test {
namespace {

class Pool : public SuiteTest {
protected:
  void SetUp() override {
    SuiteTest::SetUp();
    require(device.trimMemory());
    start_ = device.getStats();
  }
  void TearDown() override {
    SuiteTest::TearDown();
    SE_EXPECT_OK(device.trimMemory());
    EXPECT_EQ(getInUse(), 0U);
    EXPECT_EQ(getReserved(), 0U);
  }

  std::uint64_t getInUse() const { return device.getStats().bytesInUse - start_.bytesInUse; }
  std::uint64_t getReserved() const {
    return device.getStats().bytesReserved - start_.bytesReserved;
  }

private:
  DeviceStats start_;
};
SE_INSTANTIATE_ON_DEVICES(Pool);

TEST_P(Pool, CountsMemoryUntilItsLastSliceIsGone) {
  auto memory = upload(makeWords(1000));
  EXPECT_EQ(memory.getByteCount(), 4000U);
  EXPECT_EQ(getInUse(), 4000U);
  EXPECT_GE(getReserved(), 4000U);
  WordSlice slice = memory.asSlice().slice(0, 10);
  memory = {};
  SE_EXPECT_OK(device.trimMemory());
  EXPECT_EQ(getInUse(), 4000U);
  SE_EXPECT_WORDS(download(slice), makeWords(10));
  slice = {};
  EXPECT_EQ(getInUse(), 0U);
}

TEST_P(Pool, AlignsTo256Bytes) {
  std::vector<GlobalDeviceMemory<char>> live;
  for (const std::size_t bytes : {1, 3, 255, 257, 70'001}) {
    const auto host = take(device.allocateHostMemory<char>(bytes));
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(host.getPointer()) % 256, 0U);
    const auto &memory = live.emplace_back(allocate<char>(bytes));
    if (info().has(Capability::DevicePointers)) {
      EXPECT_EQ(reinterpret_cast<std::uintptr_t>(take(memory.getDevicePointer())) % 256, 0U);
    }
  }
}

TEST_P(Pool, ReusesABlockOnceItsWorkIsDone) {
  if (!isPooling())
    GTEST_SKIP() << "SE_POOL=0";
  auto memory = allocate<Word>(5000);
  const void *handle = memory.getHandle();
  SE_ASSERT_OK(stream.thenFill(memory, 1).blockHostUntilDone());
  memory = {};
  const std::uint64_t reserved = getReserved();
  EXPECT_GE(reserved, 20'000U);
  EXPECT_EQ(allocate<Word>(5000).getHandle(), handle);
  EXPECT_EQ(getReserved(), reserved);
}

TEST_P(Pool, ReusesABlockAtOnceInItsOwnStreamsOrder) {
  if (!isPooling())
    GTEST_SKIP() << "SE_POOL=0";
  const auto out = allocate<Word>(20);
  Gate gate(stream);
  std::uint64_t reserved = 0;
  for (Word i = 0; i < 20; ++i) {
    const auto temporary = take(stream.allocate<Word>(5000));
    stream.thenFill(temporary, i).thenCopyD2D(temporary, out.asSlice().slice(i), 1);
    reserved = i == 0 ? getReserved() : reserved;
    EXPECT_EQ(getReserved(), reserved);
  }
  gate.open();
  const Words words = download(out);
  for (Word i = 0; i < 20; ++i)
    EXPECT_EQ(words[i], i);
}

TEST_P(Pool, TrimsWithoutWaitingForACallback) {
  auto memory = upload(makeWords(200));
  Words result(200);
  Gate gate(stream);
  stream.thenCopyD2H(memory, result);
  memory = {};
  SE_EXPECT_OK(device.trimMemory());
  EXPECT_GE(getReserved(), 800U);
  gate.open();
  SE_ASSERT_OK(stream.blockHostUntilDone());
  SE_EXPECT_WORDS(result, makeWords(200));
}

TEST_P(Pool, StaysFlatInALoopOfAllocateLaunchDrop) {
  if (!isPooling())
    GTEST_SKIP() << "SE_POOL=0";
  std::uint64_t most = 0;
  for (std::size_t step = 0; step < scaled(10'000, 300); ++step) {
    const auto memory =
        step % 2 ? take(stream.allocate<Word>(mebibyte / 4)) : allocate<Word>(mebibyte / 4);
    stream.thenLaunch(32, 1, getAffine(), memory, memory, 0, 0, 1);
    most = std::max(most, getReserved());
  }
  // The pool keeps 64 MiB, but rather than wait for a device that stalls it slowly adds blocks.
  EXPECT_LE(most, 256 * mebibyte);
}

TEST_P(Pool, ReservesLittleMoreThanThePeakInUse) {
  const double largest = static_cast<double>(
      std::min<std::size_t>(scaled(32 * mebibyte, mebibyte), info().totalMemoryBytes / 64));
  std::mt19937 random(2);
  std::uniform_real_distribution<double> logSize(std::log(256.0), std::log(largest));
  std::vector<GlobalDeviceMemory<char>> live(128);
  std::uint64_t peak = 0;
  for (int step = 0; step < 3000; ++step) {
    GlobalDeviceMemory<char> &slot = live[random() % live.size()];
    slot = {};
    slot = allocate<char>(static_cast<std::size_t>(std::exp(logSize(random))));
    peak = std::max(peak, getInUse());
    ASSERT_LE(getReserved(), peak + peak / 4 + 64 * mebibyte) << "at step " << step;
  }
}

TEST_P(Pool, RecoversFromAFullDevice) {
  if (isSimulator() || (isSanitized() && info().totalMemoryBytes > 1024 * mebibyte))
    GTEST_SKIP() << "a simulator or a sanitizer would touch all of the memory";
  const std::size_t bytes = std::min(info().maxAllocationBytes, info().totalMemoryBytes / 8);
  std::vector<GlobalDeviceMemory<char>> blocks;
  Error failure;
  while (!failure && blocks.size() * bytes <= info().totalMemoryBytes) {
    Expected<GlobalDeviceMemory<char>> block = device.allocateDeviceMemory<char>(bytes);
    failure = block.takeError();
    if (block)
      blocks.push_back(std::move(*block));
  }
  if (!failure || blocks.size() < 2)
    GTEST_SKIP() << "the device gave " << blocks.size() << " blocks of " << bytes << " bytes";
  SE_EXPECT_ERROR(failure, OutOfMemory, info().id, std::to_string(bytes), "in use", "free");

  // The room is in a block that queued work still needs. A callback ahead of that work cannot wait.
  Gate first(stream);
  stream.thenCallback(
      [&] { SE_EXPECT_ERROR(device.allocateDeviceMemory<char>(bytes), OutOfMemory); });
  Gate second(stream);
  const Event released = take(device.createEvent());
  stream.thenRecordEvent(released);
  // That work is on another stream, so only the event says that it depends on the callback.
  take(device.createStream())
      .thenWaitEvent(released)
      .thenFill(blocks.back().asSlice().slice(0, 1), 1);
  blocks.pop_back();
  first.open();
  second.waitUntilReached();
  expectWaitsFor(second, [&] { SE_EXPECT_OK(device.allocateDeviceMemory<char>(bytes)); });

  // The room is in the pool, in blocks of another size.
  blocks.clear();
  SE_EXPECT_OK(stream.allocate<char>(std::min(info().maxAllocationBytes, bytes + bytes / 2)));
  const auto memory = upload(Words{1});
  thenUpdate(stream, memory, 1, 1);
  EXPECT_EQ(download(memory), Words{2});
}

TEST_P(Pool, IsReclaimedWhileAStreamIsHeldInThePlugin) {
  if (!isPooling())
    GTEST_SKIP() << "there is no pool";
  if (info().kind != DeviceKind::CPU && !info().has(Capability::HostAddressable))
    GTEST_SKIP() << "this driver may wait for a held stream when it frees";
  allocate<Word>(4 * mebibyte);
  const std::uint64_t before = device.getStats().bytesReserved;
  detail::holdInPlugin(stream);
  const Gate gate(stream);
  SE_EXPECT_OK(device.trimMemory());
  EXPECT_LE(device.getStats().bytesReserved, before - 16 * mebibyte);
}

TEST_P(Pool, OnAFullDeviceGivesAFreeBlockWhileAStreamIsHeldInThePlugin) {
  if (isSimulator() || !isPooling() || (isSanitized() && info().totalMemoryBytes > 1024 * mebibyte))
    GTEST_SKIP() << "a simulator or a sanitizer would touch all of the memory";
  const std::size_t bytes = std::min(info().maxAllocationBytes, info().totalMemoryBytes / 8);
  std::vector<Expected<GlobalDeviceMemory<char>>> blocks;
  for (const std::size_t size : {bytes, bytes / 4})
    while (blocks.size() < 64 && blocks.emplace_back(device.allocateDeviceMemory<char>(size))) {
    }
  if (blocks.back())
    GTEST_SKIP() << "the device did not fill";
  detail::holdInPlugin(stream);
  const Gate gate(stream);
  blocks.front() = GlobalDeviceMemory<char>();
  SE_EXPECT_OK(device.allocateDeviceMemory<char>(bytes / 3));
}

// Such memory waits for every stream, and on a shared one for work that the core has not seen.
TEST_P(Pool, FreesExposedMemoryThatIsDroppedWhileSharedStreamsClose) {
  if (!info().has(Capability::DevicePointers))
    GTEST_SKIP() << "the device has no addresses";
  std::jthread dropper([&](const std::stop_token &stop) {
    for (int i = 0; i < 100'000 && !stop.stop_requested(); ++i)
      SE_EXPECT_OK(allocate<Word>(1).getDevicePointer());
  });
  for (int i = 0; i < 200; ++i) {
    Stream shared = take(device.createStream());
    detail::holdInPlugin(shared);
    SE_EXPECT_OK(shared.blockHostUntilDone());
  }
  // TearDown finds whether every block can be freed.
}

} // namespace
} // namespace streamexecutor::test
