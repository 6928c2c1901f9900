// Launches that work: shapes, arguments, shared memory and options.
#include "conformance/suite/SuiteTest.h"

#include <algorithm>
#include <array>
#include <thread>

namespace streamexecutor::test {
namespace {

class Launches : public SuiteTest {
protected:
  /// The most threads that a block of `kernel` may have along x.
  std::size_t getWidestBlock(const KernelBase &kernel) const {
    return std::min<std::size_t>(kernel.getAttributes().maxThreadsPerBlock, info().maxBlock.X);
  }

  template <std::size_t total> void expectEchoOfParameterBytes() {
    if (total > info().maxParameterBytes)
      GTEST_SKIP() << "the device takes " << info().maxParameterBytes << " bytes of parameters";
    WordBlock<total> block;
    const Words words = makeWords(std::size(block.words));
    std::copy(words.begin(), words.end(), block.words);
    const auto out = allocate<Word>(words.size());
    stream.thenLaunch(1, 1, load<Echo<total>>("echo" + std::to_string(total)), out, block);
    SE_EXPECT_WORDS(download(out), words);
  }

  void expectSumsOfSharedWords(const SumShared &kernel, Word count) {
    const auto out = allocate<Word>(3);
    const auto scratch = SharedDeviceMemory<Word>::makeFromElementCount(count);
    stream.thenLaunch(1, 3, kernel, out, scratch, count);
    const auto first = static_cast<Word>(std::uint64_t{count} * (count - 1) / 2);
    EXPECT_EQ(download(out), (Words{first, first + count, first + 2 * count})) << count << " words";
  }

  /// Checks that `options` are refused without `capability`, and change no result with it.
  void expectOptionsFollow(Capability capability, const LaunchOptions &options) {
    const Expected<Affine> kernel = getAffine().withOptions(options);
    if (!info().has(capability)) {
      SE_EXPECT_ERROR(kernel, Unsupported, info().id);
      return;
    }
    SE_ASSERT_OK(kernel);
    const auto memory = upload(makeWords(128));
    thenAffine(stream, *kernel, memory.asSlice(), memory.asSlice(), 3, 1);
    SE_EXPECT_WORDS(download(memory), applyAffine(makeWords(128), 3, 1));
  }
};
SE_INSTANTIATE_ON_DEVICES(Launches);

TEST_P(Launches, RunBetweenCopiesInOneChain) {
  const Words input = makeWords(1000);
  Words output(1000);
  const auto x = allocate<Word>(1000);
  const auto y = allocate<Word>(1000);
  const DeviceStats before = device.getStats();
  stream.thenCopyH2D(input, x).thenLaunch(32, 32, getAffine(), y, x, 3, 7, 1000);
  SE_ASSERT_OK(stream.thenCopyD2H(y, output).blockHostUntilDone());
  SE_EXPECT_WORDS(output, applyAffine(input, 3, 7));
  EXPECT_EQ(getAffine().getName(), "affine");

  const DeviceStats after = device.getStats();
  EXPECT_EQ(after.launches - before.launches, 1U);
  EXPECT_EQ(after.bytesH2D - before.bytesH2D, 4000U);
  EXPECT_EQ(after.bytesD2H - before.bytesD2H, 4000U);
}

TEST_P(Launches, GiveEachThreadItsPlaceInThreeDimensions) {
  constexpr std::array<Word, 3> block{4, 3, 2};
  constexpr std::array<Word, 3> grid{2, 5, 3};
  Words expected;
  for (Word z = 0; z < block[2] * grid[2]; ++z) {
    for (Word y = 0; y < block[1] * grid[1]; ++y) {
      for (Word x = 0; x < block[0] * grid[0]; ++x)
        expected.insert(expected.end(),
                        {x % block[0], y % block[1], z % block[2], x / block[0], y / block[1],
                         z / block[2], block[0], block[1], block[2], grid[0], grid[1], grid[2]});
    }
  }
  const auto out = allocate<Word>(expected.size());
  stream.thenLaunch({block[0], block[1], block[2]}, {grid[0], grid[1], grid[2]},
                    load<Locate>("locate"), out);
  SE_EXPECT_WORDS(download(out), expected);
}

TEST_P(Launches, ForACountCoverItOnce) {
  for (const std::size_t count : {std::size_t{1}, std::size_t{1025}, scaled(300'007, 2003)}) {
    const auto memory = upload(makeWords(count));
    stream.thenLaunchFor(count, getAffine(), memory, memory, 5, 2, count);
    SE_EXPECT_WORDS(download(memory), applyAffine(makeWords(count), 5, 2));
  }
}

TEST_P(Launches, WithNoThreadsDoNothing) {
  const auto memory = upload(Words{1, 2});
  for (const GridDimensions grid : {GridDimensions{0}, {1, 0}, {1, 1, 0}})
    stream.thenLaunch(32, grid, getAffine(), memory, memory, 0, 0, 2);
  stream.thenLaunchFor(0, getAffine(), memory, memory, 0, 0, 2);
  EXPECT_EQ(download(memory), (Words{1, 2}));
}

TEST_P(Launches, TakeEmptyMemory) {
  const auto empty = allocate<Word>(0);
  const Words words = makeWords(info().sliceAlignment);
  const auto full = upload(words);
  stream.thenLaunch(32, 1, getAffine(), empty, empty, 0, 0, 0);
  stream.thenLaunch(32, 1, getAffine(), full.asSlice().slice(words.size()),
                    full.asSlice().slice(0, 0), 0, 0, 0);
  SE_EXPECT_WORDS(download(full), words);
}

TEST_P(Launches, TakeTheWidestBlockAndAGridPast32Bits) {
  const auto kernel = load<LastThread>("lastThread");
  const std::uint64_t block = getWidestBlock(kernel);
  const auto out = allocate<std::uint64_t>(1);
  stream.thenLaunch(block, 2, kernel, out);
  EXPECT_EQ(download(out)[0], 2 * block - 1);

  const std::uint64_t grid = (std::uint64_t{1} << 32) / block + 3;
  if (isSimulator() || (isSanitized() && takes("host-function")) || grid > info().maxGrid.X)
    GTEST_SKIP() << "2^32 threads are too many for this device or build";
  stream.thenLaunch(block, grid, kernel, out);
  EXPECT_EQ(download(out)[0], block * grid - 1);
}

TEST_P(Launches, PassValuesOfMixedSizeAndAlignment) {
  const auto out = allocate<std::int64_t>(8);
  stream.thenLaunch(1, 1, load<EchoValues>("echoValues"), -128, out, INT64_MIN + 5, -3,
                    Odd{{1, 2, 3}}, Padded{200, 1ULL << 40, 65535}, 2.25F);
  EXPECT_EQ(download(out), (std::vector<std::int64_t>{-128, INT64_MIN + 5, -3, 0x030201, 200,
                                                      1LL << 40, 65535, 9}));
}

TEST_P(Launches, Pass1024BytesOfParameters) { expectEchoOfParameterBytes<1024>(); }
TEST_P(Launches, Pass4096BytesOfParameters) { expectEchoOfParameterBytes<4096>(); }
TEST_P(Launches, Pass32764BytesOfParameters) { expectEchoOfParameterBytes<32764>(); }

TEST_P(Launches, TakeSlicesWhereverTheyAreAligned) {
  const std::size_t step = std::max<std::size_t>(info().sliceAlignment / sizeof(Word), 1);
  Words expected = makeWords(4 * step + 8);
  const Words source = makeWords(expected.size(), 2);
  const auto out = upload(expected);
  const auto in = upload(source);
  thenAffine(stream, getAffine(), out.asSlice().slice(step, 5),
             in.asSlice().slice(step).slice(2 * step), 1, 0);
  std::copy_n(&source[3 * step], 5, &expected[step]);
  SE_EXPECT_WORDS(download(out), expected);
}

TEST_P(Launches, TakePointersToMemoryObjects) {
  auto memory = upload(Words{1, 2});
  const GlobalDeviceMemorySlice<const Word> readOnly = memory.asSlice();
  stream.thenLaunch(32, 1, getAffine(), &memory, &readOnly, 10, 1, 2);
  EXPECT_EQ(download(memory), (Words{11, 21}));
}

TEST_P(Launches, ReachMemoryThroughAnAddressInAStruct) {
  const auto hidden = upload(makeWords(32));
  if (!info().has(Capability::DevicePointers)) {
    SE_EXPECT_ERROR(hidden.getDevicePointer(), Unsupported, info().id);
    return;
  }
  EXPECT_EQ(take(hidden.asSlice().slice(3).getDevicePointer()),
            take(hidden.getDevicePointer()) + 3);
  SE_EXPECT_ERROR(hidden.asSlice().slice(33).getDevicePointer(), InvalidArgument, "33", "32");
  const auto out = allocate<Word>(32);
  stream.thenLaunch(32, 1, load<Gather>("gather"), out, refer(hidden));
  SE_EXPECT_WORDS(download(out), makeWords(32));
}

TEST_P(Launches, GetSharedMemoryFromNoneToTheLimit) {
  const auto kernel = load<SumShared>("sumShared");
  const auto most = static_cast<Word>(kernel.getAttributes().maxDynamicSharedBytes / sizeof(Word));
  EXPECT_LE(most * sizeof(Word), info().maxSharedBytes);
  EXPECT_GE(most * sizeof(Word) + kibibyte, info().maxSharedBytes);
  for (const Word count : {Word{0}, std::min<Word>(most, 5), most, most / 2})
    expectSumsOfSharedWords(kernel, count);
}

TEST_P(Launches, ShareMemoryAcrossABarrier) {
  SE_REQUIRE_CAPABILITY(Barriers);
  Words words = makeWords(5 * 32);
  const auto data = upload(words);
  stream.thenLaunch(32, 5, load<ReverseBlocks>("reverseBlocks"),
                    SharedDeviceMemory<Word>::makeFromElementCount(32), data);
  for (auto block = words.begin(); block != words.end(); block += 32)
    std::reverse(block, block + 32);
  SE_EXPECT_WORDS(download(data), words);
}

TEST_P(Launches, OfOneKernelFromManyThreadsKeepTheirOwnArguments) {
  const Affine &affine = getAffine();
  const std::size_t rounds = scaled(500, 20);
  std::vector<std::jthread> threads;
  for (Word id = 1; id <= 6; ++id) {
    // Half of the threads share one stream.
    threads.emplace_back([&, id, on = id % 2 ? stream : take(device.createStream()),
                          memory = upload(Words(8, 0))]() mutable {
      for (std::size_t round = 0; round < rounds; ++round)
        thenAffine(on, affine, memory.asSlice(), memory.asSlice(), 1, id);
      Words words(8);
      SE_EXPECT_OK(on.thenCopyD2H(memory, words).blockHostUntilDone());
      EXPECT_EQ(words, Words(8, id * rounds));
    });
  }
}

TEST_P(Launches, AreCooperativeWhereTheDeviceCan) {
  expectOptionsFollow(Capability::CooperativeLaunch, {.cooperative = true});
}

TEST_P(Launches, FormClustersWhereTheDeviceCan) {
  expectOptionsFollow(Capability::Clusters, {.cluster = GridDimensions{2}});
  if (!info().has(Capability::Clusters))
    return;
  const auto memory = allocate<Word>(1);
  const Affine paired = take(getAffine().withOptions({.cluster = GridDimensions{2}}));
  SE_EXPECT_ERROR(stream.thenLaunch(32, 7, paired, memory, memory, 1, 1, 1).reset(),
                  InvalidArgument, "7", "2");
  SE_EXPECT_ERROR(getAffine().withOptions({.cluster = GridDimensions{0}}), InvalidArgument);
}

TEST_P(Launches, StartEarlyWhereTheDeviceCan) {
  // Safe although `affine` does not wait for the kernel ahead, since there is none.
  expectOptionsFollow(Capability::ProgrammaticDependentLaunch, {.programmaticDependent = true});
}

TEST_P(Launches, RunAtEachPriorityThatTheDeviceHas) {
  if (!info().has(Capability::StreamPriorities)) {
    SE_EXPECT_ERROR(device.createStream({.priority = 1}), Unsupported, info().id);
    return;
  }
  const unsigned highest = info().maxStreamPriority;
  SE_EXPECT_ERROR(device.createStream({.priority = highest + 1}), InvalidArgument,
                  std::to_string(highest + 1), std::to_string(highest));
  const auto memory = upload(Words{0});
  for (unsigned priority = 0; priority <= highest; ++priority) {
    Stream urgent = take(device.createStream({.priority = priority}));
    SE_EXPECT_OK(thenUpdate(urgent, memory, 1, 1).blockHostUntilDone());
  }
  EXPECT_EQ(download(memory), Words{highest + 1});
}

TEST_P(Launches, HaveAnOccupancyWhereTheDeviceGivesOne) {
  const auto kernel = load<SumShared>("sumShared");
  const KernelAttributes attributes = kernel.getAttributes();
  EXPECT_GT(attributes.maxThreadsPerBlock, 0U);
  EXPECT_LE(attributes.maxThreadsPerBlock, info().maxThreadsPerBlock);
  if (!info().has(Capability::Occupancy)) {
    SE_EXPECT_ERROR(kernel.getOccupancy(32), Unsupported, info().id);
    return;
  }
  const std::size_t crowded = take(kernel.getOccupancy(32, attributes.maxDynamicSharedBytes));
  EXPECT_GE(crowded, 1U);
  EXPECT_GE(take(kernel.getOccupancy(32)), crowded);
  SE_EXPECT_ERROR(kernel.getOccupancy(0), InvalidArgument);
}

TEST_P(Launches, TakeEmptyMemoryThatIsDroppedBeforeTheyRun) {
  const auto memory = upload(Words{1});
  Gate gate(stream);
  stream.thenLaunch(1, 1, getAffine(), memory, allocate<Word>(0), 2, 2, 0);
  gate.open();
  EXPECT_EQ(download(memory), Words{1});
}

TEST_P(Launches, TakeNullForMemory) {
  const auto memory = upload(Words{1});
  const auto launch = [&](Stream &s) { s.thenLaunch(1, 1, getAffine(), memory, nullptr, 2, 2, 0); };
  launch(stream);
  launch(stream.thenCallback([] {}).thenLaunchGraph(take(device.createGraph(launch))));
  EXPECT_EQ(download(memory), Words{1});
}

} // namespace
} // namespace streamexecutor::test
