// CUDA source that OpenCL would run wrongly, or not survive, if it were passed on as it is.
#include "OpenCLTest.h"

namespace streamexecutor::test {
namespace {

SE_OPENCL_SUITE(OpenCLTranslation);

TEST_P(OpenCLTranslation, WhatWouldChangeItsMeaningIsRefused) {
  const std::pair<const char *, const char *> cases[] = {
      {"_Pragma(\"pack(1)\") struct S { char a; int b; };", "_Pragma"},
      {"struct [[gnu::packed]] S { char a; int b; };", "[[packed]]"},
      {"struct [[gnu::aligned(16)]] S { int b; };", "[[aligned]]"},
      {"enum E { A }; __device__ void f(E); __device__ void f(int);", "overloads"},
      {"enum { N }; __device__ int f() { struct S { enum { N = 1 } e; }; return N; }", "hides"},
      {"__device__ double f() { return 1.0L; }", "long double"},
      {"__device__ void f(double long x);", "long double"},
      {"__device__ void f(int n) { printf(\"%*d\", n, n); }", "printf"},
      {"struct S { int a[2]; }; __device__ void f(int n, S p, S q) { (n ? p : q).a[0] = 1; }",
       "'?:'"},
      {"__device__ const int *f() { enum { A }; static const int a[] = {A}; return a; }", "static"},
      {"__device__ int f(float); __device__ int f(int n) { return n ? f(n - 1) : 0; }",
       "recursion"},
      {"__device__ int f(int, int); __device__ int f(int a) { return f(a, 1); } "
       "__device__ int f(const int a, int b) { return f(min(a, b)); }",
       "recursion"},
      {"__device__ void f(int t) { if (t > 2) return; __syncthreads(); } "
       "__global__ void k() { f(threadIdx.x); }",
       "barrier"}};
  for (const auto &[text, construct] : cases)
    SE_EXPECT_ERROR(device.compile(Source::cuda("\n" + std::string(text), "k.cu")), Unsupported,
                    "k.cu:2:", construct);
}

TEST_P(OpenCLTranslation, WhatOnlyLooksLikeThatRuns) {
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

TEST_P(OpenCLTranslation, AnOptionsValueMayBeTheNextWord) {
  const Source source = Source::cuda("__global__ void k(float *x) { x[0] = x[0] * x[1] - x[2]; }")
                            .addOption("-fmad false");
  const auto x = upload(std::vector{4097.f, 4097.f, 16785408.f});
  stream.thenLaunch(1, 1, take(take(device.compile(source)).getKernel<Kernel<Memory<float>>>("k")),
                    x);
  EXPECT_EQ(download(x)[0], 0); // Fused, it is 1.
}

TEST_P(OpenCLTranslation, FunctionValuesWorkInASourceThatCastsPointers) {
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
