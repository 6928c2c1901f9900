// Limits, launch options, contexts and pinned memory on a GPU.
#include "GpuTest.h"

#include <streamexecutor/detail/Testing.h>

#include <numeric>
#include <thread>

namespace streamexecutor::test {
namespace {

using CudaLaunch = GpuTest;

constexpr const char *increment = "__global__ void increment(int *x) { atomicAdd(x, 1); }";

CUcontext getCurrentContext() {
  CUcontext context = nullptr;
  require(cu.CtxGetCurrent(&context));
  return context;
}

TEST_F(CudaLaunch, StaticAndDynamicSharedMemoryFillTheOptInLimit) {
  const auto kernel = compile<Kernel<SharedDeviceMemory<int>, Ints, int>>("sum", R"(
    __global__ void sum(int *result, int count) {
      __shared__ int fixed[1024];
      extern __shared__ int dynamic[];
      for (int i = threadIdx.x; i < count; i += blockDim.x)
        dynamic[i] = fixed[i % 1024] = 1;
      __syncthreads();
      for (int i = threadIdx.x; i < count; i += blockDim.x)
        atomicAdd(result, dynamic[count - 1 - i] * fixed[(i + 1) % 1024]);
    })");
  const int count = static_cast<int>(device.getInfo().maxSharedBytes / sizeof(int)) - 1024;
  const Ints result = zeros(1);
  stream.thenLaunch(256, 1, kernel, SharedDeviceMemory<int>::makeFromElementCount(count), result,
                    count);
  EXPECT_EQ(read(result)[0], count);
  stream.thenLaunch(256, 1, kernel, SharedDeviceMemory<int>::makeFromElementCount(count + 1),
                    result, count);
  SE_EXPECT_ERROR(stream.reset(), InvalidArgument, "shared");
}

TEST_F(CudaLaunch, ParametersMayTake32764Bytes) {
  if (device.getInfo().maxParameterBytes < 32764)
    GTEST_SKIP() << "this GPU takes only 4 KiB";
  using Big = std::array<int, 8189>;
  const auto kernel = compile<Kernel<Ints, Big>>("unpack", R"(
    struct Big { int values[8189]; };
    __global__ void unpack(int *x, const __grid_constant__ Big big) {
      x[blockIdx.x] = big.values[blockIdx.x];
    })");
  Big big{};
  std::iota(big.begin(), big.end(), 1);
  const Ints x = zeros(big.size());
  stream.thenLaunch(1, big.size(), kernel, x, big);
  EXPECT_EQ(read(x), std::vector(big.begin(), big.end()));
}

TEST_F(CudaLaunch, TheCallersContextIsLeftAsItWas) {
  const auto useEverything = [&] {
    const CUcontext before = getCurrentContext();
    {
      const auto kernel = compile<Kernel<Ints>>("increment", increment);
      const Ints x = zeros(1);
      const Event event = take(device.createEvent());
      const Graph graph =
          take(device.createGraph([&](Stream &s) { s.thenLaunch(2, 1, kernel, x); }));
      Stream own = take(device.createStream());
      own.thenFill(x, 10).thenLaunch(1, 1, kernel, x).thenLaunchGraph(graph).thenRecordEvent(event);
      stream.thenWaitEvent(event);
      EXPECT_EQ(read(x)[0], 13);
    }
    SE_EXPECT_OK(device.trimMemory());
    EXPECT_EQ(getCurrentContext(), before);
  };
  std::thread(useEverything).join();

  cuda::DriverFunction<CUresult (*)(CUcontext *, unsigned, CUdevice)> create{"cuCtxCreate"};
  cuda::DriverFunction<PFN_cuCtxDestroy_v4000> destroy{"cuCtxDestroy"};
  ASSERT_TRUE(create.bind(3020) && destroy.bind(4000));
  CUcontext foreign = nullptr;
  SE_ASSERT_OK(create(&foreign, 0, 0));
  useEverything();
  SE_EXPECT_OK(destroy(foreign));
}

TEST_F(CudaLaunch, AFirstLaunchDoesNotWaitForAHeldStream) {
  const auto kernel = compile<Kernel<Ints>>("increment", increment);
  const Ints x = zeros(1), y = zeros(1);
  Stream held = take(device.createStream());
  detail::holdInPlugin(held);
  Gate gate(held);
  held.thenLaunch(1, 1, kernel, y);
  stream.thenLaunch(3, 1, kernel, x);
  EXPECT_EQ(read(x)[0], 3);
  EXPECT_FALSE(take(held.query()));
  gate.open();
  SE_EXPECT_OK(held.blockHostUntilDone());
  EXPECT_EQ(read(y)[0], 1);
}

TEST_F(CudaLaunch, AGraphsBranchesRunAtTheSameTime) {
  const auto meet = compile<Kernel<Ints, int>>("meet", R"(
    __global__ void meet(int *x, int self) {
      atomicAdd(x, 1);
      for (int patience = 5000000; atomicAdd(x, 0) < 2 && patience > 0; --patience) {
      }
      x[self] = atomicAdd(x, 0);
    })");
  const Ints x = zeros(3);
  const Graph graph = take(device.createGraph([&](Stream &s) {
    Stream branch = s.fork();
    branch.thenLaunch(1, 1, meet, x, 1);
    s.thenLaunch(1, 1, meet, x, 2).thenJoin(branch);
  }));
  stream.thenLaunchGraph(graph);
  EXPECT_EQ(read(x), (std::vector{2, 2, 2}));
}

TEST_F(CudaLaunch, CooperativeBlocksWaitForEachOther) {
  const auto kernel = take(compile<Kernel<Ints>>("count", R"(
    #include <cooperative_groups.h>
    __global__ void count(int *x) {
      atomicAdd(x, 1);
      cooperative_groups::this_grid().sync();
      x[1 + blockIdx.x] = *(volatile int *)x;
    })")
                               .withOptions({.cooperative = true}));
  const std::size_t blocks = take(kernel.getOccupancy(64)) * device.getInfo().computeUnits;
  const Ints x = zeros(blocks + 1);
  const auto work = [&](Stream &s) { s.thenFill(x, 0).thenLaunch(64, blocks, kernel, x); };
  const std::vector expected(blocks + 1, static_cast<int>(64 * blocks));
  work(stream);
  EXPECT_EQ(read(x), expected);
  stream.thenFill(x, 0).thenLaunchGraph(take(device.createGraph(work)));
  EXPECT_EQ(read(x), expected);
  stream.thenLaunch(64, blocks + 1, kernel, x);
  SE_EXPECT_ERROR(stream.reset(), InvalidArgument, std::to_string(blocks));
}

TEST_F(CudaLaunch, BlocksAreGroupedIntoClusters) {
  if (!device.getInfo().has(Capability::Clusters))
    GTEST_SKIP() << "this GPU has no clusters";
  const auto plain = compile<Kernel<Ints>>(
      "rank", "__global__ void rank(int *x) { x[blockIdx.x] += __clusterRelativeBlockRank(); }");
  const auto paired = take(plain.withOptions({.cluster = GridDimensions(2)}));
  const Ints x = zeros(4);
  const auto work = [&](Stream &s) { s.thenLaunch(1, 4, paired, x); };
  const Graph graph = take(device.createGraph(work));
  SE_EXPECT_OK(graph.update(work));
  stream.thenLaunch(1, 4, plain, x).thenLaunch(1, 4, paired, x).thenLaunchGraph(graph);
  EXPECT_EQ(read(x), (std::vector{0, 2, 0, 2}));
  stream.thenLaunch(1, 32, take(plain.withOptions({.cluster = GridDimensions(32)})), zeros(32));
  SE_EXPECT_ERROR(stream.reset(), InvalidArgument, "32x1x1");
}

TEST_F(CudaLaunch, ADependentLaunchStartsBeforeTheKernelAheadEnds) {
  if (!device.getInfo().has(Capability::ProgrammaticDependentLaunch))
    GTEST_SKIP() << "this GPU has no programmatic dependent launch";
  const Module module = take(device.compile(Source::cuda(R"(
    __global__ void first(volatile int *x, int value) {
      cudaTriggerProgrammaticLaunchCompletion();
      for (const long long start = clock64(); x[0] == 0 && clock64() - start < 2000000000;) {}
      x[1] = x[0] * value;
    }
    __global__ void second(volatile int *x) {
      x[0] = 1;
      cudaGridDependencySynchronize();
      x[2] = x[1] + 1;
    })")));
  const auto first = take(module.getKernel<Kernel<Ints, int>>("first"));
  const auto second = take(
      take(module.getKernel<Kernel<Ints>>("second")).withOptions({.programmaticDependent = true}));
  const Ints x = zeros(3);
  int value = 10;
  const auto work = [&](Stream &s) {
    s.thenFill(x, 0).thenLaunch(1, 1, first, x, value).thenLaunch(1, 1, second, x);
  };
  work(stream);
  EXPECT_EQ(read(x), (std::vector{1, 10, 11}));
  const Graph graph = take(device.createGraph(work));
  value = 20;
  SE_EXPECT_OK(graph.update(work));
  stream.thenLaunchGraph(graph);
  EXPECT_EQ(read(x), (std::vector{1, 20, 21}));
}

TEST_F(CudaLaunch, ACopyMayCrossTheEdgesOfPinnedMemory) {
  constexpr std::size_t part = 4096;
  std::vector<int> values(3 * part), expected(3 * part);
  std::iota(expected.begin(), expected.end(), 1);
  const auto middle = take(device.registerHostMemory(values.data() + part, part));
  for (const auto &[first, count] : {std::pair{part, 2 * part}, {0, 2 * part}, {0, 3 * part}}) {
    const auto range = std::span(values).subspan(first, count);
    const Ints x = zeros(count);
    std::ranges::copy(expected, values.begin());
    SE_EXPECT_OK(device.synchronousCopyH2D(range, x));
    std::ranges::fill(range, 0);
    SE_EXPECT_OK(device.synchronousCopyD2H(x, range));
    EXPECT_EQ(values, expected);
  }
}

TEST_F(CudaLaunch, MemoryThatSomeoneElsePinnedIsCopiedAndStaysPinned) {
  constexpr std::size_t part = 4096;
  std::vector<int> values(2 * part);
  std::iota(values.begin(), values.end(), 1);
  CUcontext primary = nullptr;
  SE_ASSERT_OK(cu.DevicePrimaryCtxRetain(&primary, 0));
  const cuda::ContextScope scope(primary);
  SE_ASSERT_OK(cu.MemHostRegister(values.data(), part * sizeof(int), 0));
  {
    const auto whole = take(device.registerHostMemory(values));
    const Ints x = zeros(values.size());
    const auto work = [&](Stream &s) { s.thenCopyH2D(whole, x); };
    work(stream);
    EXPECT_EQ(read(x), values);
    const Graph graph = take(device.createGraph(work));
    values.front() = values.back() = -1;
    stream.thenLaunchGraph(graph);
    EXPECT_EQ(read(x), values);
  }
  SE_EXPECT_OK(cu.MemHostUnregister(values.data()));
}

} // namespace
} // namespace streamexecutor::test
