// Bad input gets an error with its cause and numbers, the same on each device, and touches nothing.
#include "conformance/suite/SuiteTest.h"

namespace streamexecutor::test {
namespace {
using std::to_string;

class BadInput : public SuiteTest {
protected:
  void SetUp() override {
    SuiteTest::SetUp();
    memory = upload(makeWords(100));
  }
  void TearDown() override {
    SuiteTest::TearDown();
    SE_EXPECT_WORDS(download(memory), makeWords(100)) << "a refused call wrote to the device";
    EXPECT_EQ(host, Words(77, 5)) << "a refused call wrote to the host";
  }

  /// The error of a launch that would clear `memory`.
  Error launch(BlockDimensions block, GridDimensions grid) {
    return stream.thenLaunch(block, grid, getAffine(), memory, memory, 0, 0, 100).reset();
  }
  template <typename Argument> Error launchReading(const Argument &in) {
    return stream.thenLaunch(32, 1, getAffine(), memory, in, 0, 0, 1).reset();
  }

  GlobalDeviceMemory<Word> memory;
  Words host = Words(77, 5);
};
SE_INSTANTIATE_ON_DEVICES(BadInput);

TEST_P(BadInput, ASizeThatOverflows) {
  constexpr std::size_t count = SIZE_MAX / 4 + 2;
  SE_EXPECT_ERROR(device.allocateDeviceMemory<Word>(count), InvalidArgument, to_string(count));
  SE_EXPECT_ERROR(stream.allocate<Word>(count), InvalidArgument, to_string(count));
  SE_EXPECT_ERROR(device.allocateHostMemory<Word>(count), InvalidArgument, to_string(count));
  SE_EXPECT_ERROR(device.registerHostMemory(host.data(), count), InvalidArgument, to_string(count));
  SE_EXPECT_ERROR(device.synchronousCopyH2D(host.data(), memory, count), InvalidArgument,
                  to_string(count));
  SE_EXPECT_ERROR(device.synchronousCopyD2H(memory, host.data(), -1), InvalidArgument);
}

TEST_P(BadInput, ASizeThatDoesNotFit) {
  for (const std::size_t bytes : {info().maxAllocationBytes + 1, SIZE_MAX / 2, SIZE_MAX}) {
    SE_EXPECT_ERROR(device.allocateDeviceMemory<char>(bytes), OutOfMemory, to_string(bytes));
    SE_EXPECT_ERROR(stream.allocate<char>(bytes), OutOfMemory, to_string(bytes), info().id);
  }
  SE_EXPECT_ERROR(device.allocateHostMemory<char>(SIZE_MAX), OutOfMemory, to_string(SIZE_MAX));
}

TEST_P(BadInput, ACopyOfUnequalSizes) {
  const auto other = allocate<Word>(77);
  SE_EXPECT_ERROR(device.synchronousCopyH2D(host, memory), InvalidArgument, "77", "100");
  SE_EXPECT_ERROR(device.synchronousCopyD2H(memory, host), InvalidArgument, "77", "100");
  SE_EXPECT_ERROR(device.synchronousCopyD2D(other, memory), InvalidArgument, "77", "100");
  SE_EXPECT_ERROR(stream.thenCopyH2D(host, memory).reset(), InvalidArgument, "77", "100");
  SE_EXPECT_ERROR(stream.thenCopyD2H(memory, host).reset(), InvalidArgument, "77", "100");
  SE_EXPECT_ERROR(stream.thenCopyD2D(other, memory).reset(), InvalidArgument, "77", "100");
}

TEST_P(BadInput, ACountPastEitherSide) {
  const WordSlice few = memory.asSlice().slice(0, 33);
  SE_EXPECT_ERROR(device.synchronousCopyH2D(host, memory, 78), InvalidArgument, "78", "77");
  SE_EXPECT_ERROR(device.synchronousCopyH2D(host, few, 34), InvalidArgument, "34", "33");
  SE_EXPECT_ERROR(stream.thenCopyD2H(memory, host, 78).reset(), InvalidArgument, "78", "77");
  SE_EXPECT_ERROR(stream.thenCopyD2H(few, host.data(), 34).reset(), InvalidArgument, "34", "33");
  SE_EXPECT_ERROR(stream.thenCopyH2D(pin(host), memory, 78).reset(), InvalidArgument, "78", "77");
}

TEST_P(BadInput, ASliceOutOfRange) {
  const WordSlice all = memory.asSlice();
  for (const auto &[slice, number] : {std::pair{all.slice(101), "101"},
                                      {all.slice(60, 41), "41"},
                                      {all.slice(2, SIZE_MAX), "18446744073709551615"},
                                      {all.drop_back(101), "101"},
                                      {all.slice(101).slice(0, 0), "101"}}) {
    SE_EXPECT_ERROR(launchReading(slice), InvalidArgument, number, "100");
    SE_EXPECT_ERROR(stream.thenFill(slice, 0).reset(), InvalidArgument, number, "100");
    SE_EXPECT_ERROR(stream.thenCopyH2D(host, slice, 0).reset(), InvalidArgument, number, "100");
    SE_EXPECT_ERROR(device.synchronousCopyD2H(slice, host, 1), InvalidArgument, number, "100");
  }
  SE_EXPECT_ERROR(stream.thenCopyH2D(pin(host).asSlice().slice(78), memory, 0).reset(),
                  InvalidArgument, "78", "77");
}

TEST_P(BadInput, AMisalignedSliceForAKernel) {
  if (info().sliceAlignment <= sizeof(Word))
    GTEST_SKIP() << "the device takes a slice at any element";
  SE_EXPECT_ERROR(launchReading(memory.asSlice().slice(1)), Unsupported,
                  to_string(info().sliceAlignment));
}

TEST_P(BadInput, AnOverlappingCopy) {
  const WordSlice all = memory.asSlice();
  SE_EXPECT_ERROR(device.synchronousCopyD2D(all.slice(0, 50), all.slice(49, 50)), InvalidArgument,
                  "overlap");
  SE_EXPECT_ERROR(stream.thenCopyD2D(all.slice(1), all, 2).reset(), InvalidArgument, "overlap");
  SE_EXPECT_ERROR(stream.thenCopyD2D(memory, memory).reset(), InvalidArgument, "overlap");
  const CopyRegion rows{.width = 4, .height = 3, .source = {10}, .destination = {10}};
  SE_EXPECT_ERROR(stream.thenCopyD2D(all, all.slice(23), rows).reset(), InvalidArgument, "overlap");
}

TEST_P(BadInput, ARegionThatDoesNotFit) {
  constexpr std::size_t huge = std::size_t{1} << 63;
  for (const CopyRegion &region : {
           CopyRegion{.width = 10, .height = 8},
           {.width = 2, .height = 2, .source = {76}},
           {.width = 2, .height = 2, .destination = {99}},
           {.width = 5, .height = 2, .destination = {4}},
           {.width = 2, .height = 3, .depth = 2, .destination = {2, 4}},
           {.width = 2, .height = 2, .depth = 2, .destination = {3, 7}},
           {.width = 1, .height = 3, .destination = {huge}},
           {.width = 2, .height = huge, .depth = 2},
       }) {
    SE_EXPECT_ERROR(stream.thenCopyH2D(host, memory, region).reset(), InvalidArgument);
  }
}

TEST_P(BadInput, ANullHostPointer) {
  Word *null = nullptr;
  SE_EXPECT_ERROR(device.synchronousCopyH2D(null, memory, 1), InvalidArgument, "null");
  SE_EXPECT_ERROR(stream.thenCopyD2H(memory, null, 1).reset(), InvalidArgument, "null");
  SE_EXPECT_ERROR(device.registerHostMemory(null, 1), InvalidArgument, "null");
}

TEST_P(BadInput, OverlappingRegistrations) {
  auto first = take(device.registerHostMemory(&host[10], 20));
  SE_EXPECT_ERROR(device.registerHostMemory(&host[29], 5), InvalidArgument, "overlap");
  SE_EXPECT_ERROR(device.registerHostMemory(host), InvalidArgument, "overlap");
  first = {};
  SE_EXPECT_OK(device.registerHostMemory(host));
}

TEST_P(BadInput, ABlockPastTheLimit) {
  const std::uint64_t threads = getAffine().getAttributes().maxThreadsPerBlock;
  SE_EXPECT_ERROR(launch(threads + 1, 1), InvalidArgument, "affine", to_string(threads + 1));
  SE_EXPECT_ERROR(launch({threads, 2}, 1), InvalidArgument, to_string(2 * threads),
                  to_string(threads));
  SE_EXPECT_ERROR(launch({1, 1, info().maxBlock.Z + 1}, 1), InvalidArgument,
                  to_string(info().maxBlock.Z + 1));
  SE_EXPECT_ERROR(launch((1ULL << 32) + 1, 1), InvalidArgument, "4294967297");
  SE_EXPECT_ERROR(launch({1ULL << 32, 1ULL << 32}, 1), InvalidArgument, "4294967296");
  SE_EXPECT_ERROR(launch(-1, 1), InvalidArgument);
}

TEST_P(BadInput, AZeroBlock) {
  for (const BlockDimensions block : {BlockDimensions{0}, {1, 0}, {1, 1, 0}})
    SE_EXPECT_ERROR(launch(block, 1), InvalidArgument, "affine", "block");
  SE_EXPECT_ERROR(launch(0, 0), InvalidArgument, "block");
}

TEST_P(BadInput, AGridPastTheLimit) {
  const GridDimensions most = info().maxGrid;
  SE_EXPECT_ERROR(launch(1, most.X + 1), InvalidArgument, to_string(most.X + 1), to_string(most.X));
  SE_EXPECT_ERROR(launch(1, {1, most.Y + 1}), InvalidArgument, to_string(most.Y + 1));
  SE_EXPECT_ERROR(launch(1, {1, 1, most.Z + 1}), InvalidArgument, to_string(most.Z + 1));
  SE_EXPECT_ERROR(launch(1, (1ULL << 32) + 1), InvalidArgument, "4294967297");
  SE_EXPECT_ERROR(launch(1, -1), InvalidArgument);
  SE_EXPECT_ERROR(stream.thenLaunchFor(UINT64_MAX, getAffine(), memory, memory, 0, 0, 1).reset(),
                  InvalidArgument, to_string(UINT64_MAX));
}

TEST_P(BadInput, SharedMemoryPastTheLimit) {
  const auto kernel = load<SumShared>("sumShared");
  const std::size_t limit = kernel.getAttributes().maxDynamicSharedBytes;
  const auto launchWith = [&](std::size_t words) {
    const auto scratch = SharedDeviceMemory<Word>::makeFromElementCount(words);
    return stream.thenLaunch(1, 1, kernel, memory, scratch, 0).reset();
  };
  const std::size_t words = limit / 4 + 1;
  SE_EXPECT_ERROR(launchWith(words), InvalidArgument, to_string(words * 4), to_string(limit));
  SE_EXPECT_ERROR(launchWith(SIZE_MAX / 4 + 2), InvalidArgument, "shared");
}

TEST_P(BadInput, AParameterListPastTheLimit) {
  if (info().maxParameterBytes >= 16 * mebibyte)
    GTEST_SKIP() << "the device takes " << info().maxParameterBytes << " bytes of parameters";
  SE_EXPECT_ERROR(device.createKernel<Echo<16 * mebibyte>>(getSuiteSpec(device, "echo1024")),
                  InvalidArgument, "16777216", to_string(info().maxParameterBytes));
}

TEST_P(BadInput, AnIntegerThatItsParameterCannotHold) {
  SE_EXPECT_ERROR(stream.thenLaunch(32, 1, getAffine(), memory, memory, -1, 0, 1).reset(),
                  InvalidArgument, "affine", "3", "-1");
  SE_EXPECT_ERROR(stream.thenLaunch(32, 1, getAffine(), memory, memory, 0, 1LL << 32, 1).reset(),
                  InvalidArgument, "4294967296");
  const auto out = allocate<std::int64_t>(8);
  stream.thenLaunch(1, 1, load<EchoValues>("echoValues"), 0, out, 0, 0, Odd{}, Padded{}, 16777217);
  SE_EXPECT_ERROR(stream.reset(), InvalidArgument, "16777217", "float");
}

TEST_P(BadInput, AMovedFromObject) {
  auto gone = allocate<Word>(77);
  const auto kept = std::move(gone);
  auto goneHost = pin(host);
  const auto keptHost = std::move(goneHost);
  // NOLINTBEGIN(bugprone-use-after-move)
  EXPECT_EQ(gone.getElementCount(), 0U);
  SE_EXPECT_ERROR(launchReading(gone), InvalidArgument, "moved");
  SE_EXPECT_ERROR(launchReading(gone.asSlice()), InvalidArgument, "moved");
  SE_EXPECT_ERROR(stream.thenFill(gone, 0).reset(), InvalidArgument, "moved");
  SE_EXPECT_ERROR(device.synchronousCopyD2H(gone, host, 0), InvalidArgument, "moved");
  SE_EXPECT_ERROR(stream.thenCopyH2D(goneHost, memory, 0).reset(), InvalidArgument, "moved");
  SE_EXPECT_ERROR(gone.getDevicePointer(), InvalidArgument, "moved");
  // NOLINTEND(bugprone-use-after-move)
}

TEST_P(BadInput, AnEmptyHandle) {
  SE_EXPECT_ERROR(stream.thenLaunch(32, 1, Affine(), memory, memory, 0, 0, 1).reset(),
                  InvalidArgument, "empty");
  SE_EXPECT_ERROR(stream.thenRecordEvent(Event()).reset(), InvalidArgument, "empty");
  SE_EXPECT_ERROR(stream.thenWaitEvent(Event()).reset(), InvalidArgument, "empty");
  SE_EXPECT_ERROR(stream.thenLaunchGraph(Graph()).reset(), InvalidArgument, "empty");
  SE_EXPECT_ERROR(launchReading(static_cast<WordSlice *>(nullptr)), InvalidArgument);

  Stream none;
  thenUpdate(none.thenFill(memory, 0).thenCopyD2H(memory, host, 1), memory, 0, 0);
  none.thenCallback([] { ADD_FAILURE() << "an empty stream ran a callback"; });
  SE_EXPECT_ERROR(none.blockHostUntilDone(), InvalidArgument, "empty");
  SE_EXPECT_ERROR(Device().synchronousCopyD2H(memory, host, 1), InvalidArgument, "empty");
}

TEST_P(BadInput, AnObjectOfAnotherDevice) {
  const std::vector<Device> others = getOtherDevices();
  if (others.empty())
    GTEST_SKIP() << "there is no other device";
  for (const Device &other : others) {
    const std::string &here = info().id;
    const std::string &there = other.getInfo().id;
    const auto far = take(other.allocateDeviceMemory<Word>(77));
    SE_EXPECT_ERROR(launchReading(far), InvalidArgument, here, there);
    SE_EXPECT_ERROR(stream.thenFill(far, 0).reset(), InvalidArgument, here, there);
    SE_EXPECT_ERROR(stream.thenCopyH2D(host, far).reset(), InvalidArgument, here, there);
    SE_EXPECT_ERROR(device.synchronousCopyD2H(far, host), InvalidArgument, here, there);
    SE_EXPECT_ERROR(stream.thenRecordEvent(take(other.createEvent())).reset(), InvalidArgument,
                    here, there);
    SE_EXPECT_ERROR(stream.thenCopyH2D(pinWords(other, host), memory, 1).reset(), InvalidArgument,
                    here, there);
    Stream farStream = take(other.createStream());
    SE_EXPECT_ERROR(thenUpdate(farStream, far, 0, 0).reset(), InvalidArgument, here, there);
  }
}

TEST_P(BadInput, ASpecWithNoCodeForThisDevice) {
  MultiKernelLoaderSpec spec;
  SE_EXPECT_ERROR(device.createKernel<Locate>(spec), NotFound, info().id);
  spec.addImage("locate", "punched-cards", std::string_view("holes"));
  SE_EXPECT_ERROR(device.createKernel<Locate>(spec), NotFound, "punched-cards", info().formats[0]);
}

TEST_P(BadInput, AMissingKernelName) {
  SE_EXPECT_ERROR(device.createKernel<Locate>(getSuiteSpec(device, "absent")), NotFound, "absent");
}

TEST_P(BadInput, CodeThatDoesNotBuild) {
  MultiKernelLoaderSpec spec;
  if (takes("opencl-c"))
    spec.addOpenCLTextInMemory("k", "kernel void k(global uint *out) { *out = mistake; }");
  else if (compilesCuda())
    spec.addImage("k", "cuda-c++", "__global__ void k(unsigned *out) { *out = mistake; }");
  else
    GTEST_SKIP() << "the device compiles neither OpenCL C nor CUDA";
  SE_EXPECT_ERROR(device.createKernel<Locate>(spec), CompileFailed, "mistake");
}

} // namespace
} // namespace streamexecutor::test
