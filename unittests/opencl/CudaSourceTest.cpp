// CUDA source, which the core has se-compile turn into OpenCL C.
#include "OpenCLTest.h"
#include "host/HostTest.h"

namespace streamexecutor::test {
namespace {

SE_OPENCL_SUITE(OpenCLCudaSource);

std::string inKernel(const std::string &body) {
  return "__global__ void k(float *g, int n) { __shared__ float s[8];\n" + body + "\n}";
}

TEST_P(OpenCLCudaSource, WhatCannotRunIsRefusedWithItsLine) {
  const std::pair<std::string, const char *> cases[] = {
      {"#include <mma.h>\n__global__ void k() { nvcuda::wmma::mma_sync(); }", "wmma::mma_sync"},
      {inKernel("*g = tex1Dfetch<float>(0, n);"), "texture"},
      {inKernel("asm(\"wgmma.fence;\");"), "wgmma.fence"},
      {inKernel("k<<<1, 1>>>(g, n);"), "<<<"},
      {"\n__device__ int f(int n) { return n < 2 ? n : f(n - 1) * f(n - 2) + 1; } "
       "__global__ void k(int *x) { *x = f(*x); }",
       "recurs"}};
  for (const auto &[text, construct] : cases)
    SE_EXPECT_ERROR(device.compile(Source::cuda(text, "k.cu")), Unsupported, "k.cu:2", construct);
}

TEST_P(OpenCLCudaSource, MalformedSourceIsACompileErrorInTheIncludedFile) {
  const auto build = [&](const std::string &text) {
    return device.compile(Source::cuda(text, "k.cu"));
  };
  SE_EXPECT_ERROR(build("#line 30 \"util.h\"\n" + inKernel("n = (1;")), CompileFailed,
                  "util.h:31:", "expected ')'");
  SE_EXPECT_ERROR(build(inKernel("n = get_global_id(0);")), CompileFailed,
                  "k.cu:2:", "get_global_id");
  SE_EXPECT_ERROR(build("\n__device__ void f(double long x);"), CompileFailed,
                  "k.cu:2:", "long double");
}

TEST_P(OpenCLCudaSource, UnusedMacrosSkippedBranchesAndTheUsersOwnNamesAreSpared) {
  SE_EXPECT_OK(device.compile(Source::cuda(
      "#define PTX asm(\"exit;\")\n#ifndef __OPENCL_VERSION__\ntemplate\n#endif\n#define NDEBUG\n" +
      inKernel("int clock = 0, warpSize = 32; assert(clock < warpSize);"))));
}

TEST_P(OpenCLCudaSource, PointersReachEveryKindOfMemory) {
  const Module module = take(device.compile(Source::cuda(R"(
    enum { A = 2 };
    const int B = A + 1;
    struct S { int a[2]; struct { int length[3]; } inner; };
    __device__ float *at(float *p) { return p + 1; }
    __global__ void k(float *g, S *structs, int n) {
      __shared__ float s[8];
      __shared__ float *kept;
      float a[B], *p = g + 1, *q = 2 + s, *r = &a[n];
      *p = 1, *q = 2, *r = 3, *at(s) = 4;
      float *rows[] = {g, g + n};
      kept = rows[n];
      const int *b = &B;
      int A = 5, *field = structs->a;
      field[1] = structs->inner.length[2] = A + *b;
      g[0] = *(float *)(char *)(n ? s + 2 : s + (g - g)) + 10 * a[1] + 100 * s[1] + 1000 * *kept;
    })")));
  struct S {
    int a[2], length[3];
  };
  const auto g = allocate<float>(2);
  const auto structs = upload(std::vector{S{}});
  stream.thenLaunch(1, 1, take(module.getKernel<Kernel<Memory<float>, Memory<S>, int>>("k")), g,
                    structs, 1);
  EXPECT_EQ(download(g), (std::vector{1432.0F, 1.0F}));
  const S written = download(structs)[0];
  EXPECT_EQ(written.a[1], 8);
  EXPECT_EQ(written.length[2], 8);
}

TEST_P(OpenCLCudaSource, HiddenArgumentsFollowAnySharedArgumentAlsoInAGraph) {
  const Module module = take(device.compile(Source::cuda(R"(
    __device__ int total[1 << 21] = {100};
    __constant__ int step;
    __global__ void add(int *x, int n) {
      extern __shared__ int room[];
      room[threadIdx.x] = x[threadIdx.x] * step + n;
      __syncthreads();
      assert(n > 0);
      if (threadIdx.x == 0)
        total[0] += room[1];
    }
    __global__ void plain(int *x, int n) { *x = n; })")));
  using Shared = SharedDeviceMemory<int>;
  using Typed = Kernel<Shared, Memory<int>, int>;
  const Typed add = take(module.getKernel<Typed>("add"));
  const auto x = upload(std::vector{1, 2});
  const Shared room = Shared::makeFromElementCount(2);
  stream.thenCopyH2D(std::vector{10}, take(module.getGlobal<int>("step")));
  const Graph graph =
      take(device.createGraph([&](Stream &s) { s.thenLaunch(2, 1, add, room, x, 3); }));
  stream.thenLaunch(2, 1, add, room, x, 1).thenLaunchGraph(graph).thenLaunchGraph(graph);
  stream.thenLaunch(1, 1, take(module.getKernel<Typed>("plain")), room, x, 7);
  std::vector<int> total = download(take(module.getGlobal<int>("total")));
  EXPECT_EQ(std::exchange(total[0], 0), 100 + 21 + 2 * 23);
  EXPECT_TRUE(total == std::vector<int>(1 << 21));
  EXPECT_EQ(download(x), (std::vector{7, 2}));
}

TEST_P(OpenCLCudaSource, ABlockWhoseArraysWouldOverflowTheStackIsRefused) {
  if (info().kind != DeviceKind::CPU)
    GTEST_SKIP() << info().id << " does not keep them on a stack";
  const auto kernel = take(take(device.compile(Source::cuda(R"(
    __global__ void large(int *x) {
      int a[16384];
      for (int i = 0; i < 16384; ++i)
        a[i] = i + threadIdx.x;
      __syncthreads();
      x[threadIdx.x] = a[x[threadIdx.x]];
    })")))
                               .getKernel<Kernel<Memory<int>>>("large"));
  const auto x = upload(std::vector<int>(256, 5));
  SE_EXPECT_ERROR(stream.thenLaunch(256, 1, kernel, x).reset(), InvalidArgument, "'large'",
                  "local arrays", "stack");
  const std::size_t most = isSimulator() ? 2 : kernel.getAttributes().maxThreadsPerBlock;
  stream.thenLaunch(most, 1, kernel, x);
  EXPECT_EQ(download(x)[most - 1], 5 + most - 1);
}

TEST_P(OpenCLCudaSource, ABlockMayGoPastItsLaunchBoundsButIsNotChosenSo) {
  const auto kernel = take(take(device.compile(Source::cuda(R"(
    __global__ void __launch_bounds__(32) k(int *x) {
      __syncthreads();
      x[blockIdx.x * blockDim.x + threadIdx.x] = blockDim.x;
    })")))
                               .getKernel<Kernel<Memory<int>>>("k"));
  const auto x = allocate<int>(128);
  stream.thenLaunch(128, 1, kernel, x);
  EXPECT_EQ(download(x), std::vector(128, 128));
  stream.thenLaunchFor(128, kernel, x);
  EXPECT_EQ(download(x), std::vector(128, 32));
}

TEST_P(OpenCLCudaSource, ABlockAsLargeAsItsLaunchBoundsHasTheRegisters) {
  if (info().kind != DeviceKind::GPU)
    GTEST_SKIP() << info().id << " has no such limit";
  const auto kernel = take(take(device.compile(Source::cuda(R"(
    __global__ void __launch_bounds__(1024) k(int *x) {
      int kept[100], sum = 0;
      _Pragma("unroll") for (int i = 0; i < 100; ++i) kept[i] = x[i * 1024 + threadIdx.x];
      __syncthreads();
      _Pragma("unroll") for (int i = 0; i < 100; ++i) sum += kept[i] * x[i + 1024];
      x[threadIdx.x] = sum;
    })")))
                               .getKernel<Kernel<Memory<int>>>("k"));
  const auto x = upload(std::vector(100 * 1024, 2));
  stream.thenLaunch(1024, 1, kernel, x);
  EXPECT_EQ(download(x)[1023], 400);
}

TEST_P(OpenCLCudaSource, PrintfMayStandBetweenBarriers) {
  const auto kernel = take(take(device.compile(Source::cuda(R"(
    __global__ void k(long long *x) {
      const long long kept = x[threadIdx.x];
      __syncthreads();
      if (threadIdx.x == 200)
        printf("%lld\n", kept);
      __syncthreads();
      x[255 - threadIdx.x] = kept + 1;
    })")))
                               .getKernel<Kernel<Memory<long long>>>("k"));
  const auto x = upload(std::vector(256, 7LL));
  testing::internal::CaptureStdout();
  const Error error = stream.thenLaunch(256, 1, kernel, x).blockHostUntilDone();
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "7\n");
  SE_EXPECT_OK(error);
  EXPECT_EQ(download(x), std::vector(256, 8LL));
}

TEST_P(OpenCLCudaSource, AThreadsWritesToAStructParameterAreItsOwn) {
  using Pair = std::array<int, 2>;
  const Module module = take(device.compile(Source::cuda(R"(
    struct Pair { int values[2]; };
    __global__ void k(Pair pair, int *x) {
      pair.values[x[threadIdx.x]] += threadIdx.x;
      __syncthreads();
      x[threadIdx.x] = pair.values[0] + pair.values[1];
    })")));
  const auto x = upload(std::vector{0, 1, 0, 1});
  stream.thenLaunch(4, 1, take(module.getKernel<Kernel<Pair, Memory<int>>>("k")), Pair{10, 20}, x);
  EXPECT_EQ(download(x), (std::vector{30, 31, 32, 33}));
}

TEST_P(OpenCLCudaSource, PrintfKeepsEveryDigit) {
  const Module module = take(device.compile(Source::cuda(R"(
    __global__ void k(double x, int n) {
      printf("%.12f %lld %3u %s %s\n", x, (long long)n << 40, n, "is", n % 2 ? "odd" : "even");
      const char word[] = {char('a' + n), 'y', 'e', 0};
      printf(n % 2 ? "%4s %-3.2s|\n" : "never\n", word, word);
    })")));
  const auto kernel = take(module.getKernel<Kernel<double, int>>("k"));
  testing::internal::CaptureStdout();
  const Error error = stream.thenLaunch(1, 1, kernel, 1.0 / 3, 1).blockHostUntilDone();
  EXPECT_EQ(testing::internal::GetCapturedStdout(),
            "0.333333333333 1099511627776   1 is odd\n bye by |\n");
  SE_EXPECT_OK(error);
}

TEST_P(OpenCLCudaSource, ALongSumAndALargeTableCompile) {
  const Module module = take(device.compile(Source::cuda(R"(
    #define TEN(x) x x x x x x x x x x
    #define PAIR(...) __VA_ARGS__, __VA_ARGS__
    #define EIGHT(...) PAIR(PAIR(PAIR(__VA_ARGS__)))
    __device__ const int table[] = {EIGHT(EIGHT(EIGHT(EIGHT(EIGHT(1, 2, 3, 4, 5, 6, 7, 8, 9, 10)))))};
    __global__ void k(int *x, int n) { *x = table[*x] TEN(TEN(TEN(TEN(+ n + n + n + n + n)))); })")));
  const auto x = upload(std::vector{327679});
  stream.thenLaunch(1, 1, take(module.getKernel<Kernel<Memory<int>, int>>("k")), x, 2);
  EXPECT_EQ(download(x)[0], 10 + 2 * 50'000);
}

TEST_P(OpenCLCudaSource, ThreadsThatWaitForEachOtherInVainFailTheLaunch) {
  if (info().kind == DeviceKind::GPU)
    GTEST_SKIP() << info().id << " may hang, as CUDA does";
  const Module module = take(device.compile(Source::cuda(R"(
    __global__ void k(int *x) {
      if (threadIdx.x == 0) x[0] = __shfl_sync(3, x[2], 1);
      else if (threadIdx.x == 1) __syncthreads();
      else x[1] = __shfl_sync(3 * x[3], x[2], 0);
    })",
                                                         "k.cu")));
  stream.thenLaunch(2, 1, take(module.getKernel<Kernel<Memory<int>>>("k")), allocate<int>(4));
  SE_EXPECT_ERROR(stream.reset(), DeviceFault, "k.cu:", "can never complete");
}

TEST_P(OpenCLCudaSource, OneKernelMayLeaveALiteralsAddressForAnother) {
  if (!info().has(Capability::DevicePointers))
    GTEST_SKIP() << info().id << " has no addresses";
  const Module module = take(device.compile(Source::cuda(R"(
    __device__ const char *message;
    __global__ void leave(int *x) { message = *x ? "yes" : "no"; }
    __global__ void read(int *x) { *x = message[*x]; })")));
  const auto x = upload(std::vector{1});
  for (const char *name : {"leave", "read"})
    stream.thenLaunch(1, 1, take(module.getKernel<Kernel<Memory<int>>>(name)), x);
  EXPECT_EQ(download(x)[0], 'e');
}

TEST_P(OpenCLCudaSource, MayHaveNoKernel) {
  const Module module = take(device.compile(Source::cuda("__device__ int x = 3;")));
  EXPECT_EQ(download(take(module.getGlobal<int>("x"))), std::vector{3});
  const Object object = take(device.compileObject(Source::openCL("int f(int x) { return x; }")));
  SE_EXPECT_ERROR(take(device.link({object})).getKernel<Kernel<>>("k"), NotFound, "'k'");
}

TEST_P(OpenCLCudaSource, IsNotLinkedWithOpenCLC) {
  const Object cuda = take(device.compileObject(Source::cuda("__global__ void k() {}", "a.cu")));
  const Object own = take(device.compileObject(Source::openCL("kernel void l() {}", "b.cl")));
  SE_EXPECT_ERROR(device.link({cuda, own}), Unsupported, "a.cu", "b.cl");
}

TEST_P(OpenCLCudaSource, AloneNeedsSeCompile) {
  const ScopedVariable chosen("SE_COMPILER", "/nonexistent");
  SE_EXPECT_ERROR(device.compile(Source::cuda("__global__ void k() {}")), Unavailable,
                  "se-compile");
  SE_EXPECT_OK(compile("kernel void k() {}").getKernel<Kernel<>>("k"));
}

TEST_P(OpenCLCudaSource, OverloadsAndUniformReturnsRun) {
  const Module module = take(device.compile(Source::cuda(R"(
    enum Mode { Fast };
    __device__ int f(Mode, int x) { return x; }
    __device__ int f(int x) { return f(Fast, x); }
    __device__ int g(const int *p) { return *p; }
    __device__ int g(int *p) { return g((const int *)p) + 1; }
    __device__ int remquo(int x) { return x; }
    __device__ void wait(int n) { if (n == 0) return; __syncthreads(); }
    __global__ void k(int *x) {
      wait(blockDim.x);
      x[0] = f(5) + g(x) + remquo(10);
      x[1] = sizeof("?)"
                                                         R"(?!");
    })")));
  auto x = upload(std::vector{100, 0});
  stream.thenLaunch(1, 1, take(module.getKernel<Kernel<Memory<int>>>("k")), x);
  EXPECT_EQ(download(x), (std::vector{116, 4}));
}

TEST_P(OpenCLCudaSource, AnOptionsValueMayBeTheNextWord) {
  const Source source = Source::cuda("__global__ void k(float *x) { x[0] = x[0] * x[1] - x[2]; }")
                            .addOption("-fmad false");
  const auto x = upload(std::vector{4097.f, 4097.f, 16785408.f});
  stream.thenLaunch(1, 1, take(take(device.compile(source)).getKernel<Kernel<Memory<float>>>("k")),
                    x);
  EXPECT_EQ(download(x)[0], 0); // Fused, it is 1.
}

TEST_P(OpenCLCudaSource, FunctionValuesWorkInASourceThatCastsPointers) {
  using Step = unsigned(unsigned, long long);
  const Module module = take(device.compile(Source::cuda(R"(
    SE_FUNCTION_TYPE(Step, unsigned int, unsigned int, long long);
    __device__ unsigned add(unsigned a, long long b) { return a + b; }
    __global__ void k(Step step, int *x) { *(unsigned *)x = SE_CALL(Step, step, *x, 2); })")
                                                .exportFunction<Step>("add")));
  auto x = upload(std::vector{5});
  stream.thenLaunch(1, 1, take(module.getKernel<Kernel<DeviceFunction<Step>, Memory<int>>>("k")),
                    take(module.getFunction<Step>("add")), x);
  EXPECT_EQ(download(x), std::vector{7});
}

} // namespace
} // namespace streamexecutor::test
