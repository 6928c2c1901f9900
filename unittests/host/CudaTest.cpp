#include "HostTest.h"

#include <algorithm>
#include <map>

namespace streamexecutor::test {
namespace {

/// CUDA C++ on the host, once for each compiler that this machine has.
class HostCuda : public testing::TestWithParam<std::string> {
protected:
  Source readLanguage() const {
    return take(Source::fromFile(SE_KERNELS "/Language.cu"))
        .exportGlobal("hidden")
        .exportGlobal("fixed");
  }

  const Module &getModule() const {
    static std::map<std::string, Module> modules;
    if (!modules.contains(GetParam()))
      modules[GetParam()] = take(device.compile(readLanguage()));
    return modules[GetParam()];
  }

  template <typename... Parameters> Kernel<Parameters...> get(const char *name) const {
    return take(getModule().getKernel<Kernel<Parameters...>>(name));
  }

  Error runTwoWarps(const char *name) { return stream.thenLaunch({16, 4}, 5, get<>(name)).reset(); }

  template <typename T> std::vector<T> read(const GlobalDeviceMemorySlice<T> &slice) {
    std::vector<T> values(slice.getElementCount());
    require(stream.thenCopyD2H(slice, values).blockHostUntilDone());
    return values;
  }

  template <typename T> Memory<T> allocateZeros(std::size_t count) {
    Memory<T> memory = take(device.allocateDeviceMemory<T>(count));
    stream.thenFill(memory, T());
    return memory;
  }

  const ScopedVariable compiler{"SE_HOST_CXX", GetParam()};
  const Device device = take(PlatformManager::getDevice("host"));
  Stream stream = take(device.createStream());
};

INSTANTIATE_TEST_SUITE_P(, HostCuda, testing::Values(SE_COMPILERS), [](const auto &info) {
  return info.param.empty()                              ? "own"
         : info.param.find("clang") == std::string::npos ? "gcc"
                                                         : "clang";
});

TEST_P(HostCuda, ShufflesFollowTheirMasksAndSegments) { SE_EXPECT_OK(runTwoWarps("shuffles")); }
TEST_P(HostCuda, VotesCountTheThreadsThatAreLeft) { SE_EXPECT_OK(runTwoWarps("votes")); }
TEST_P(HostCuda, CooperativeGroupsPartitionABlock) { SE_EXPECT_OK(runTwoWarps("groups")); }
TEST_P(HostCuda, MathHasCudasTypesAndValues) { SE_EXPECT_OK(runTwoWarps("math")); }

TEST_P(HostCuda, EveryExternSharedArrayIsTheSameMemory) {
  using Shared = SharedDeviceMemory<int>;
  stream.thenLaunch({16, 4}, 50, get<Shared>("sharedMemory"), Shared::makeFromElementCount(64));
  SE_EXPECT_OK(stream.blockHostUntilDone());
}

TEST_P(HostCuda, UnoptimisedCodeWithTheSystemsHeadersBehavesTheSame) {
  const Module module = take(
      device.compile(Source::cuda("#include <cmath>\n#include <cstdio>\n#include \"Language.cu\"\n")
                         .addIncludeDirectory(SE_KERNELS)
                         .addOption("-G")));
  for (const char *name : {"math", "votes", "groups"})
    SE_EXPECT_OK(stream.thenLaunch({16, 4}, 3, take(module.getKernel<Kernel<>>(name))).reset());
}

TEST_P(HostCuda, AtomicsHoldAcrossCores) {
  auto counts = allocateZeros<int>(4);
  auto sum = allocateZeros<float>(1);
  stream.thenLaunch(64, 1001, get<Memory<int>, Memory<float>>("atomics"), counts, sum);
  EXPECT_EQ(read(counts.asSlice()), (std::vector{64064, 64063, 64, 128128}));
  EXPECT_EQ(read(sum.asSlice()), std::vector{32032.0F});
}

TEST_P(HostCuda, AVeryLongGridReachesItsLastThread) {
  constexpr std::size_t blocks = (std::size_t{1} << 21) + 5;
  auto last = allocateZeros<std::size_t>(1);
  stream.thenLaunch(3, blocks, get<Memory<std::size_t>, std::size_t>("lastThread"), last,
                    3 * blocks);
  EXPECT_EQ(read(last.asSlice()), std::vector{3 * blocks - 1});
}

TEST_P(HostCuda, EveryThreadRunsOnceWhateverTheLastIntegerIs) {
  const auto mark = get<Memory<int>, bool, int>("mark");
  for (const bool waits : {false, true})
    for (const int n : {-1, 0, 63, 64, 65, 192, 1000}) {
      auto out = allocateZeros<int>(192);
      std::vector expected(192, 2);
      std::fill_n(expected.begin(), std::clamp(n, 0, 192), 1);
      stream.thenLaunch(64, 3, mark, out, waits, n);
      EXPECT_EQ(read(out.asSlice()), expected) << n;
    }
}

TEST_P(HostCuda, ABarrierOrdersAccessesThroughRestrictedPointers) {
  auto values = allocateZeros<int>(9);
  stream.thenLaunch(8, 1, get<Memory<int>>("broadcast"), values);
  EXPECT_EQ(read(values.asSlice()), (std::vector{7, 7, 7, 7, 7, 7, 7, 7, 7}));
}

TEST_P(HostCuda, ModulesDoNotShareVariablesOfTheSameName) {
  const auto compile = [&](const char *start) {
    return take(device.compile(Source::cuda(R"(
        template <class T> __device__ T counter = START;
        inline __device__ int next() { static int count = START; return ++count; }
        __global__ void count(int *out) { out[0] = ++counter<int>, out[1] = next(); })")
                                   .define("START", start)));
  };
  auto out = allocateZeros<int>(2);
  const Module modules[] = {compile("10"), compile("20")};
  for (int expected = 11; const Module &module : modules) {
    stream.thenLaunch(1, 1, take(module.getKernel<Kernel<Memory<int>>>("count")), out);
    EXPECT_EQ(read(out.asSlice()), std::vector(2, expected));
    expected += 10;
  }
}

TEST_P(HostCuda, AFailedAssertNamesItsLineBlockAndThread) {
  const auto failAt = get<unsigned, int>("failAt");
  for (const unsigned thread : {0, 9, 63})
    for (const int barriersBefore : {0, 1})
      SE_EXPECT_ERROR(stream.thenLaunch(64, 4, failAt, thread, barriersBefore).reset(), DeviceFault,
                      "Language.cu:", "block (2, 0, 0)", "thread (" + std::to_string(thread) + ",",
                      "turn != barriersBefore");
  SE_EXPECT_OK(stream.thenLaunch(64, 4, failAt, 64, 0).blockHostUntilDone());
}

TEST_P(HostCuda, ABarrierThatCanNeverCompleteIsAnError) {
  const char *const causes[] = {"a barrier on line", "mask 0xffffffff", "its own lane"};
  for (int kind = 0; kind < 3; ++kind)
    SE_EXPECT_ERROR(stream.thenLaunch(64, 3000, get<int>("deadlock"), kind).reset(), DeviceFault,
                    "can never complete", "block (1000, 0, 0)", "thread (37, 0, 0)", causes[kind]);
}

TEST_P(HostCuda, PrintfPrintsAndLaunchBoundsBind) {
  const auto bounded = get<>("bounded");
  testing::internal::CaptureStdout();
  const Error error = stream.thenLaunch(2, 1, bounded).blockHostUntilDone();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "thread 0\nthread 1\n");
  SE_EXPECT_OK(error);
  SE_EXPECT_ERROR(stream.thenLaunch(129, 1, bounded).reset(), InvalidArgument, "129", "128");
}

TEST_P(HostCuda, VariablesOfEveryLinkageCanBeCopied) {
  const Module &module = getModule();
  const auto fixed = take(module.getGlobal<int>("fixed"));
  EXPECT_EQ(read(fixed), (std::vector{8, 9}));
  stream.thenCopyH2D(std::vector{4, 5, 6}, take(module.getGlobal<int>("filter::weights")))
      .thenFill(take(module.getGlobal<int>("hidden")), 10)
      .thenFill(fixed, 9)
      .thenLaunch(1, 1, get<>("weigh"));
  EXPECT_EQ(read(take(module.getGlobal<int>("total"))), std::vector{69});
  for (const char *name : {"absent", "stdout", "weigh"})
    SE_EXPECT_ERROR(module.getGlobal<int>(name), NotFound, name);
}

TEST_P(HostCuda, TheSourcesOwnNamesAndLinkageAreRespected) {
  const Module module = take(device.compile(Source::cuda(R"(
      #include <cooperative_groups.h>
      __device__ T place(uint3 threadIdx) { return blockIdx.x * blockDim.x + threadIdx.x; }
      namespace { __global__ void call(T *out) { out[0] = place(make_uint3(7, 0, 0)); } }
      static __global__ void launch(T &out) { out += 10; }
      template <int k> __global__ void kernel(T *__restrict__ out) { out[0] *= k; })")
                                                .define("T", "int")
                                                .exportKernel("kernel<3>")));
  auto out = allocateZeros<int>(1);
  for (const char *name : {"call", "launch", "kernel<3>"})
    stream.thenLaunch(1, 1, take(module.getKernel<Kernel<Memory<int>>>(name)), out);
  EXPECT_EQ(read(out.asSlice()), std::vector{51});
}

TEST_P(HostCuda, StaticSharedMemoryIsWhatEachKernelCanReach) {
  const Source source = Source::cuda(R"(
      struct Cell { int value; __device__ Cell() {} };
      __shared__ Cell cells[100];
      extern __shared__ int outer[];
      template <int n> __noinline__ __device__ int stage(int i) {
        __shared__ int tile[n];
        tile[i] = i;
        __syncthreads();
        return tile[n - 1 - i];
      }
      __global__ void none(int *x) {
        extern __shared__ __align__(16) int inner[];
        outer[threadIdx.x] = blockIdx.x * blockDim.x + gridDim.x;
        __syncthreads();
        *x = inner[*x];
      }
      __global__ void scalar(int *x) {
        __shared__ double total;
        if (threadIdx.x == 0)
          total = *x;
        __syncthreads();
        *x = total;
      }
      __global__ void calls(int *x) { *x = stage<10>(x[0]) + stage<10>(x[1]) + stage<20>(x[2]); }
      __global__ void atFileScope(int *x) { cells[x[0]].value = 1, *x = cells[x[1]].value; })");
  for (const char *option : {"-O3", "-G"}) {
    const Module module = take(device.compile(Source(source).addOption(option)));
    for (const auto &[name, bytes] : std::map<std::string, std::size_t>{
             {"none", 0}, {"scalar", 8}, {"calls", 120}, {"atFileScope", 400}})
      EXPECT_EQ(take(module.getKernel<Kernel<Memory<int>>>(name)).getAttributes().staticSharedBytes,
                bytes)
          << name << " with " << option;
  }
}

TEST_P(HostCuda, StaticSharedMemoryIncludesThatOfLinkedFunctions) {
  const Object kernel = take(device.compileObject(Source::cuda(R"(
      extern __device__ int used(int);
      __global__ void apply(int *x) { *x = used(threadIdx.x); })")));
  const Object functions = take(device.compileObject(Source::cuda(R"(
      __device__ int used(int i) { __shared__ int a[50]; return a[i] += a[i + 1] + 1; }
      __device__ int unused(int i) { __shared__ int b[70]; return b[i] += b[i + 1] + 1; })")));
  const Module module = take(device.link({kernel, functions}));
  EXPECT_EQ(take(module.getKernel<Kernel<Memory<int>>>("apply")).getAttributes().staticSharedBytes,
            200U);
}

TEST_P(HostCuda, LinkedObjectsShareIndicesAndBarriers) {
  const Object kernel = take(device.compileObject(Source::cuda(R"(
      extern __device__ int swapped(int);
      __global__ void apply(int *out) { out[threadIdx.x] = swapped(10 * threadIdx.x); })")));
  const auto define = [&](const char *comment) {
    return take(device.compileObject(Source::cuda(std::string(comment) + R"(
      __device__ int swapped(int value) {
        __shared__ int room[2];
        room[threadIdx.x] = value;
        __syncthreads();
        return room[1 - threadIdx.x];
      })")));
  };
  const Module module = take(device.link({kernel, define("")}));
  auto out = allocateZeros<int>(2);
  stream.thenLaunch(2, 1, take(module.getKernel<Kernel<Memory<int>>>("apply")), out);
  EXPECT_EQ(read(out.asSlice()), (std::vector{10, 0}));
  SE_EXPECT_ERROR(device.link({kernel}), CompileFailed, "undefined", "swapped");
  SE_EXPECT_ERROR(device.link({define(""), define("// Again.")}), CompileFailed, "swapped");
}

} // namespace
} // namespace streamexecutor::test
