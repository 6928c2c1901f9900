// Memory and launches, where OpenCL's rules differ from CUDA's.
#include "OpenCLTest.h"

#include <atomic>
#include <cstdlib>
#include <numeric>
#include <thread>

namespace streamexecutor::test {
namespace {

constexpr const char *kernels = R"(
kernel void add(global int *data, int amount) { data[get_global_id(0)] += amount; }
kernel void address(global ulong *out, global char *data) { *out = (ulong)data; }
typedef struct { ulong data; int amount; } Reference;
kernel void addThrough(Reference r) { ((global int *)r.data)[get_global_id(0)] += r.amount; }
kernel void reverse(global int *data, local int *tile, local int *unused) {
  tile[get_local_id(0)] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)];
}
kernel __attribute__((reqd_work_group_size(4, 1, 1))) void four(global int *data) {
  data[get_global_id(0)] = get_local_size(0);
})";

struct Reference {
  int *data;
  int amount;
};

using Add = Kernel<Memory<int>, int>;
using Shared = SharedDeviceMemory<int>;

SE_OPENCL_SUITE(OpenCLRuntime);

TEST_P(OpenCLRuntime, ABlockWithWholeWarpsInEachRowRunsTheKernelsTwin) {
  const Add which = take(compile(R"(
    kernel void which(global int *out, int i) { if (get_local_id(0) == 0) out[i] = 1; }
    kernel void se_in_warps_which(global int *out, int i) { if (get_local_id(0) == 0) out[i] = 2; }
  )")
                             .getKernel<Add>("which"));
  const auto out = upload(std::vector(4, 0));
  stream.thenLaunch(64, 1, which, out, 0).thenLaunch(48, 1, which, out, 1);
  stream.thenLaunch(32, 1, which, out, 2).thenLaunch(1, 1, which, out, 3);
  EXPECT_EQ(download(out), (std::vector{2, 1, 2, 1}));
}

TEST_P(OpenCLRuntime, BuffersCanBeForced) {
  const char *setting = std::getenv("SE_OPENCL_MEMORY");
  const bool hasSvm = info().has(Capability::DevicePointers);
  if (setting && setting == std::string_view("buffers")) {
    EXPECT_FALSE(hasSvm);
  }
  EXPECT_EQ(info().sliceAlignment == 1, hasSvm);
  EXPECT_TRUE(info().driver.ends_with(hasSvm ? "shared virtual memory" : "buffers"));
}

TEST_P(OpenCLRuntime, KernelsSeeMemoryAlignedTo256Bytes) {
  using Address = Kernel<Memory<std::uint64_t>, Memory<char>>;
  const auto address = take(compile(kernels).getKernel<Address>("address"));
  auto out = allocate<std::uint64_t>(1);
  std::vector<Memory<char>> blocks;
  for (std::size_t bytes = 1; bytes < 100000; bytes = bytes * 2 + 1) {
    stream.thenLaunch(1, 1, address, out, blocks.emplace_back(allocate<char>(bytes)));
    const std::uint64_t seen = download(out)[0];
    EXPECT_TRUE(seen != 0 && seen % 256 == 0) << bytes << " bytes are at " << seen;
  }
}

TEST_P(OpenCLRuntime, QueuedSlicesOutliveTheCacheOfSubBuffers) {
  const auto add = take(compile(kernels).getKernel<Add>("add"));
  const std::size_t step = std::max<std::size_t>(info().sliceAlignment / sizeof(int), 1);
  const std::size_t count = isSimulator() ? 50 : 4200;
  std::vector<int> expected(count * step);
  auto data = upload(expected);
  for (std::size_t i = 0; i < count; ++i) {
    stream.thenLaunch(1, 1, add, data.asSlice().slice(i * step, 1), i + 1);
    expected[i * step] = static_cast<int>(i + 1);
  }
  EXPECT_EQ(download(data), expected);
}

TEST_P(OpenCLRuntime, MisalignedSliceOfABufferIsRefused) {
  if (info().sliceAlignment == 1)
    GTEST_SKIP() << "SVM takes any offset";
  const auto add = take(compile(kernels).getKernel<Add>("add"));
  auto data = upload(std::vector{1, 2});
  stream.thenLaunch(1, 1, add, data.asSlice().slice(1), 5);
  const Error error = stream.reset();
  EXPECT_NE(error.getMessage().find(std::to_string(info().sliceAlignment)), std::string::npos);
  EXPECT_EQ(download(data), (std::vector{1, 2}));
}

TEST_P(OpenCLRuntime, KernelFollowsAddressesAsTheyComeAndGo) {
  SE_REQUIRE_CAPABILITY(DevicePointers);
  const Module module = compile(kernels);
  const auto addThrough = take(module.getKernel<Kernel<Reference>>("addThrough"));
  const auto addTo = take(module.getKernel<Kernel<int *, int>>("add"));
  for (int round = 1; round <= 3; ++round) {
    {
      auto data = upload(std::vector{10, 20});
      stream.thenLaunch(2, 1, addThrough, Reference{take(data.getDevicePointer()), round});
      stream.thenLaunch(1, 1, addTo, take(data.getDevicePointer()) + 1, 100);
      EXPECT_EQ(download(data), (std::vector{10 + round, 120 + round}));
    }
    SE_ASSERT_OK(device.trimMemory());
  }
  auto data = upload(std::vector{1});
  stream.thenLaunch(1, 1, take(module.getKernel<Add>("add")), data, 1);
  EXPECT_EQ(download(data), std::vector{2});
}

TEST_P(OpenCLRuntime, NewMemoryAtAnOldAddressIsSetAgain) {
  const auto add = take(compile(kernels).getKernel<Add>("add"));
  for (int round = 0; round < 8; ++round) {
    {
      auto data = upload(std::vector{round});
      stream.thenLaunch(1, 1, add, data, 5).thenLaunch(1, 1, add, data, 5);
      EXPECT_EQ(download(data), std::vector{round + 10});
    }
    SE_ASSERT_OK(device.trimMemory());
  }
}

TEST_P(OpenCLRuntime, EmptyMemoryIsANullPointer) {
  using Address = Kernel<Memory<std::uint64_t>, Memory<char>>;
  const auto address = take(compile(kernels).getKernel<Address>("address"));
  auto out = allocate<std::uint64_t>(1);
  for (const std::size_t bytes : {0, 1, 0}) {
    stream.thenLaunch(1, 1, address, out, allocate<char>(bytes));
    EXPECT_EQ(download(out)[0] == 0, bytes == 0);
  }
}

TEST_P(OpenCLRuntime, ThreadsShareAKernelWithoutMixingArguments) {
  const auto add = take(compile(kernels).getKernel<Add>("add"));
  const int launches = isSimulator() ? 50 : 2000;
  std::vector<Memory<int>> sums(4);
  std::vector<std::thread> threads(4);
  for (int i = 0; i < 4; ++i)
    sums[i] = upload(std::vector{0});
  for (int i = 0; i < 4; ++i)
    threads[i] = std::thread([&, i, own = take(device.createStream())]() mutable {
      for (int launch = 0; launch < launches; ++launch)
        own.thenLaunch(1, 1, add, sums[i], i + 1);
      SE_EXPECT_OK(own.blockHostUntilDone());
    });
  for (int i = 0; i < 4; ++i) {
    threads[i].join();
    EXPECT_EQ(download(sums[i]), std::vector{launches * (i + 1)});
  }
}

TEST_P(OpenCLRuntime, WorkRunsThoughNobodyWaitsOrAsks) {
  const auto add = take(compile(kernels).getKernel<Add>("add"));
  auto data = upload(std::vector{0});
  const auto result = take(device.allocateHostMemory<int>(1));
  const std::atomic_ref<int> seen(*result.getPointer());
  seen = 0;
  for (int sum = 1; sum <= 3; ++sum) {
    stream.thenLaunch(1, 1, add, data, 1).thenCopyD2H(data, result);
    for (int patience = 30'000; seen != sum && patience > 0; --patience)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    ASSERT_EQ(seen, sum);
  }
}

// PoCL 5 aborts if these overlap.
TEST_P(OpenCLRuntime, AWiderGridMayStartWhileTheKernelRunsOnAnotherStream) {
  using Count = Kernel<Memory<int>, int>;
  const auto count = take(compile(R"(
    kernel void count(volatile global int *counts, int times) {
      for (int i = 0; i < times; ++i)
        ++counts[get_global_id(0)];
    })")
                              .getKernel<Count>("count"));
  const int times = isSimulator() ? 10 : info().kind == DeviceKind::GPU ? 1000 : 2'000'000;
  const auto namesake = take(compile("kernel void count() {}").getKernel<Kernel<>>("count"));
  stream.thenLaunch(1, 100, namesake);
  Stream other = take(device.createStream());
  auto slow = upload(std::vector{0});
  auto quick = upload(std::vector(50, 0));
  std::vector<int> expected;
  for (int blocks = 1; blocks <= 50; ++blocks) {
    stream.thenLaunch(1, 1, count, slow, times);
    SE_ASSERT_OK(other.thenLaunch(1, blocks, count, quick, 1).blockHostUntilDone());
    expected.push_back(51 - blocks);
  }
  EXPECT_EQ(download(slow), std::vector{50 * times});
  EXPECT_EQ(download(quick), expected);
}

TEST_P(OpenCLRuntime, WorkItemFunctionsTakeAVariableDimension) {
  const auto last = take(compile(R"(
    kernel void last(global uint *out) {
      for (uint d = 0; d < 3; ++d)
        if (get_global_id(d) != get_global_size(d) - 1)
          return;
      for (uint d = 0; d < 3; ++d) {
        out[d] = get_global_id(d), out[3 + d] = get_group_id(d), out[6 + d] = get_local_id(d);
        out[9 + d] = get_local_size(d), out[12 + d] = get_num_groups(d);
      }
    })")
                             .getKernel<Kernel<Memory<unsigned>>>("last"));
  auto out = allocate<unsigned>(15);
  stream.thenLaunch({2, 3, 4}, {5, 6, 7}, last, out);
  EXPECT_EQ(download(out), (std::vector<unsigned>{9, 17, 27, 4, 5, 6, 1, 2, 3, 2, 3, 4, 5, 6, 7}));
}

TEST_P(OpenCLRuntime, LocalArgumentsMayBeEmptyButNotOversized) {
  const auto reverse =
      take(compile(kernels).getKernel<Kernel<Memory<int>, Shared, Shared>>("reverse"));
  auto data = upload(std::vector{1, 2, 3});
  const Shared none = Shared::makeFromElementCount(0);
  stream.thenLaunch(3, 1, reverse, data, Shared::makeFromElementCount(3), none);
  EXPECT_EQ(download(data), (std::vector{3, 2, 1}));
  stream.thenLaunch(3, 1, reverse, data, Shared::makeFromElementCount(info().maxSharedBytes), none);
  SE_EXPECT_ERROR(stream.reset(), InvalidArgument, "shared");
}

TEST_P(OpenCLRuntime, OversizedLocalArrayIsAnError) {
  const auto module = device.compile(Source::openCL(R"(
      kernel void k(global int *x) {
        local char tile[BYTES];
        tile[x[0]] = 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        x[0] = tile[x[1]];
      })")
                                         .define("BYTES", 2 * info().maxSharedBytes));
  if (!module) { // A GPU's compiler knows the limit.
    EXPECT_EQ(module.takeError().getCode(), ErrorCode::CompileFailed);
    return;
  }
  const auto kernel = module->getKernel<Kernel<Memory<int>>>("k");
  if (kernel && kernel->getAttributes().staticSharedBytes == 0)
    GTEST_SKIP() << "the driver does not say how much local memory a kernel has";
  const Error error = kernel ? stream.thenLaunch(1, 1, *kernel, upload(std::vector{0, 0})).reset()
                             : kernel.takeError();
  EXPECT_NE(error.getMessage().find("shared"), std::string::npos) << error.getMessage();
}

TEST_P(OpenCLRuntime, RequiredBlockIsChosenAndEnforced) {
  const auto four = take(compile(kernels).getKernel<Kernel<Memory<int>>>("four"));
  auto data = allocate<int>(8);
  stream.thenLaunchFor(8, four, data);
  EXPECT_EQ(download(data), std::vector(8, 4));
  stream.thenLaunch(2, 1, four, data);
  SE_EXPECT_ERROR(stream.reset(), InvalidArgument, "2x1x1", "4x1x1");
}

} // namespace
} // namespace streamexecutor::test
