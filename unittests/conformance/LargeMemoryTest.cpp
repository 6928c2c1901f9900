// Offsets and sizes that do not fit in 32 bits, or in the machine.
#include "conformance/suite/SuiteTest.h"

#include <unistd.h>

namespace streamexecutor::test {
namespace {

SE_DEVICE_SUITE(HostMemory);

std::size_t getInstalledBytes() { return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE); }

TEST_P(HostMemory, LargerThanTheMachineIsRefused) {
  const std::size_t bytes = getInstalledBytes() + 1;
  SE_EXPECT_ERROR(device.allocateHostMemory<char>(bytes), OutOfMemory, std::to_string(bytes),
                  "the machine");
}

TEST_P(HostMemory, InAllStaysWithinTheMachine) {
  if (info().has(Capability::PinnedAllocation) || isSanitized())
    GTEST_SKIP() << "the pages would be touched";
  const std::size_t bytes = getInstalledBytes() / 64;
  std::vector<RegisteredHostMemory<char>> held;
  Error error;
  while (!error && held.size() <= 64) {
    auto memory = device.allocateHostMemory<char>(bytes);
    error = memory.takeError();
    if (memory)
      held.push_back(std::move(*memory));
  }
  SE_EXPECT_ERROR(error, OutOfMemory, std::to_string(bytes));
  if (!held.empty()) { // A control group may allow less than one.
    held.pop_back();
    SE_EXPECT_OK(device.allocateHostMemory<char>(bytes));
  }
}

class LargeCopies : public SuiteTest {};
SE_INSTANTIATE_ON_DEVICES(LargeCopies);

TEST_P(LargeCopies, ReachPast32BitOffsets) {
  constexpr std::size_t far = (std::size_t{1} << 32) / sizeof(Word);
  const std::size_t count = far + 4096;
  if (isSimulator() || info().maxAllocationBytes < count * sizeof(Word))
    GTEST_SKIP() << "the device allocates " << info().maxAllocationBytes << " bytes at most";
  {
    const auto memory = device.allocateDeviceMemory<Word>(count);
    if (memory.takeError().getCode() == ErrorCode::OutOfMemory)
      GTEST_SKIP() << memory.takeError().getMessage();
    SE_ASSERT_OK(memory);
    const WordSlice low = memory->asSlice().slice(0, 4096);
    const WordSlice high = memory->asSlice().slice(far);
    if (info().kind == DeviceKind::GPU) {
      // Elsewhere this would take seconds, and 4 GiB of the machine's own memory.
      thenUpdate(stream.thenFill(*memory, 2), *memory, 3, 1);
      SE_EXPECT_WORDS(download(high), Words(4096, 7));
    }
    stream.thenFill(low, 0).thenFill(high, 5).thenCopyH2D(Words{1, 2}, high, 2);
    stream.thenCopyD2D(high, high.slice(2), 2);
    thenAffine(stream, getAffine(), high.slice(0, 5), high, 10, 0);
    EXPECT_EQ(download(high.slice(0, 6)), (Words{10, 20, 10, 20, 50, 5}));
    SE_EXPECT_WORDS(download(low), Words(4096, 0)) << "an offset was cut to 32 bits";

    Words column(2);
    SE_EXPECT_OK(device.synchronousCopyD2H(*memory, column, CopyRegion{1, 2, 1, {far + 1}}));
    EXPECT_EQ(column, (Words{0, 20}));
    stream.thenCopyH2D(Words{8, 9}, high.slice(1), CopyRegion{1, 2, 1, {}, {2}});
    EXPECT_EQ(download(high.slice(0, 4)), (Words{10, 8, 10, 9}));
  }
  SE_EXPECT_OK(device.trimMemory());
}

template <typename T>
void expectFillsAcross(const Device &device, Stream &stream, std::size_t edgeBytes) {
  using Values = std::vector<T>;
  const std::size_t edge = edgeBytes / sizeof(T);
  const auto memory = device.allocateDeviceMemory<T>(edge + 8);
  if (memory.takeError().getCode() == ErrorCode::OutOfMemory)
    GTEST_SKIP() << memory.takeError().getMessage();
  SE_ASSERT_OK(memory);
  const auto low = memory->asSlice().slice(0, 8);
  const auto across = memory->asSlice().slice(edge - 2, 8);
  const auto read = [&](const auto &slice) {
    Values values(8);
    SE_EXPECT_OK(stream.thenCopyD2H(slice, values).blockHostUntilDone());
    return values;
  };
  SCOPED_TRACE(std::to_string(sizeof(T)) + "-byte elements at " + std::to_string(edgeBytes));
  stream.thenFill(low, 1).thenFill(across, 2).thenFill(across.slice(5, 2), 3);
  EXPECT_EQ(read(low), Values(8, 1)) << "an offset was cut to 32 bits";
  EXPECT_EQ(read(across), (Values{2, 2, 2, 2, 2, 3, 3, 2}));
  if (device.getInfo().kind == DeviceKind::GPU) {
    stream.thenFill(memory->asSlice().slice(7, edge - 4), 4);
    EXPECT_EQ(read(low), (Values{1, 1, 1, 1, 1, 1, 1, 4}));
    EXPECT_EQ(read(memory->asSlice().slice(edge / 2 - 4, 8)), Values(8, 4));
    EXPECT_EQ(read(across), (Values{4, 4, 4, 4, 4, 3, 3, 2}));
  }
}

TEST_P(LargeCopies, MoveMoreThanFourGibibytesAtOnce) {
  using Bytes = std::vector<std::uint8_t>;
  constexpr std::size_t count = (std::size_t{1} << 32) + 5;
  if (info().kind != DeviceKind::GPU || info().maxAllocationBytes < count + 3)
    GTEST_SKIP() << "this needs a GPU that allocates 4 GiB";
  {
    const auto from = device.allocateDeviceMemory<std::uint8_t>(count);
    const auto to = device.allocateDeviceMemory<std::uint8_t>(count + 3);
    if (!from || !to)
      GTEST_SKIP() << (from ? to : from).takeError().getMessage();
    stream.thenFill(*from, 7).thenFill(*to, 1).thenCopyD2D(*from, to->asSlice().slice(2, count));
    const auto read = [&](std::size_t start) {
      Bytes bytes(3);
      SE_EXPECT_OK(device.synchronousCopyD2H(to->asSlice().slice(start, 3), bytes));
      return bytes;
    };
    EXPECT_EQ(read(0), (Bytes{1, 1, 7}));
    EXPECT_EQ(read(count / 2), (Bytes{7, 7, 7}));
    EXPECT_EQ(read(count), (Bytes{7, 7, 1}));
  }
  SE_EXPECT_OK(device.trimMemory());
}

TEST_P(LargeCopies, FillAcross31And32BitOffsets) {
  constexpr std::size_t far = std::size_t{1} << 32;
  if (isSimulator() || info().maxAllocationBytes < far + 64)
    GTEST_SKIP() << "the device allocates " << info().maxAllocationBytes << " bytes at most";
  for (const std::size_t edge : {far / 2, far}) {
    expectFillsAcross<std::uint8_t>(device, stream, edge);
    expectFillsAcross<std::uint16_t>(device, stream, edge);
    expectFillsAcross<std::uint64_t>(device, stream, edge);
    SE_EXPECT_OK(device.trimMemory());
  }
}

} // namespace
} // namespace streamexecutor::test
