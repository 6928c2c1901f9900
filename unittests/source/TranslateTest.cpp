// What the translator writes and refuses. unittests/portable runs what it writes.
#include "Sources.h"
#include "support/Assertions.h"

#include "opencl/translate/Translate.h"

namespace streamexecutor::test {
namespace {

Expected<std::string> translate(const std::string &text, std::uint32_t flags = 0) {
  SeSource source = makeSource(text);
  source.flags = flags;
  return opencl::translateCuda(source);
}

std::string inKernel(const std::string &body) {
  return "__global__ void k(float *g, int n) { __shared__ float s[8];\n" + body + "\n}";
}

/// Whether the translation holds `fragment`, whatever the spacing of either.
testing::AssertionResult writes(const std::string &text, std::string fragment) {
  const std::string translated = take(translate(text));
  std::string dense = translated;
  std::erase(dense, ' ');
  std::erase(fragment, ' ');
  return testing::AssertionResult(dense.find(fragment) != std::string::npos) << translated;
}

TEST(Translation, LeavesStringsAloneAndIgnoresComments) {
  EXPECT_TRUE(writes(inKernel("printf(\"threadIdx.x float3 1LL template\"); // asm"),
                     "\"threadIdx.x float3 1LL template\""));
  EXPECT_TRUE(
      writes(inKernel("printf(\"%%lld %5lld %zu\", 1LL, sizeof n);"), "\"%%lld %5ld %lu\", 1L"));
}

TEST(Translation, InfersWherePointersPoint) {
  EXPECT_TRUE(writes(inKernel("float a[2], *p = g + 1, *q = 2 + s, *r = &a[n], b;"),
                     "float a[2]; __global float *p = g + 1; __local float *q = 2 + s; "
                     "float *r = &a[n]; float b;"));
  EXPECT_TRUE(writes(inKernel("char *p; p = (char *)(n ? s : s + (g - g));"),
                     "__local char *p; p = (__local char *)"));
  EXPECT_TRUE(writes(inKernel("float *rows[] = {g, g + n};"), "__global float *rows[]"));
  EXPECT_TRUE(writes(inKernel("__shared__ float *p; p = g;"), "__global float *__local p"));
  EXPECT_TRUE(writes("__device__ float *at(float *p) { return p + 1; }\n" + inKernel("*at(s) = 0;"),
                     "__local float *at(__local float *p)"));
  EXPECT_TRUE(writes("struct S { int a[2]; };\n__global__ void k(S *s) { int *p = s->a; }",
                     "__global int *p"));
}

TEST(Translation, DoesNotInferAcrossObjects) {
  const std::string call = "\n" + inKernel("f(g);");
  SE_EXPECT_ERROR(translate("__device__ void f(float *p);" + call, SE_COMPILE_OBJECT), Unsupported,
                  "k.cu:3:", "SE_GLOBAL");
  SE_EXPECT_OK(translate("__device__ void f(SE_GLOBAL float *p);" + call, SE_COMPILE_OBJECT));
  SE_EXPECT_OK(translate("static __device__ void f(float *p) {}" + call, SE_COMPILE_OBJECT));
}

TEST(Translation, UsesAConstantsValueOnlyWhereItMeansTheSame) {
  const std::string constant = "enum { A = 2 }; const int B = A + 1;\n";
  EXPECT_TRUE(writes(constant + inKernel("float x[B];"), "x[((const int)(A + 1))]"));
  EXPECT_TRUE(writes(constant + inKernel("int A = 5; n = B;"), "n = B;"));
  EXPECT_TRUE(writes(constant + inKernel("const int *p = &B;"), "__constant const int *p = &B;"));
}

TEST(Translation, PassesFunctionValuesThrough) {
  EXPECT_TRUE(writes("SE_FUNCTION_TYPE(F, long long, float3, SE_GLOBAL int *);\n"
                     "__global__ void k(F *f, int *x) { SE_CALL(F, f[0], float3{}, x); }",
                     "SE_FUNCTION_TYPE(F, long, __se_float3, __global int *);\n"
                     "__kernel void k(__global F *f, __global int *x) { SE_CALL(F, f[0], "));
}

TEST(Translation, NamesGoThereAndBack) {
  EXPECT_EQ(opencl::translateNames("inner.length[2].x"), "inner.__se_length[2].x");
  EXPECT_EQ(opencl::translateNames("unsigned long long"), "unsigned long ");
  EXPECT_EQ(opencl::restoreNames("'__se_float3' for __se_bytes_S"), "'float3' for S");
}

TEST(Refusals, NameTheConstructAndItsLine) {
  const std::pair<const char *, const char *> declarations[] = {
      {"template <class T> __global__ void k(T *x) {}", "template"},
      {"namespace a {}", "namespace"},
      {"#include <cuda_fp16.h>", "<cuda_fp16.h>"},
      {"struct S { __device__ int f() { return 0; } };", "member function"},
      {"struct S { int x = 1; };", "default member initializer"},
      {"struct S { int x : 3; };", "bit-field"},
      {"struct S {};", "empty struct"},
      {"enum E : char { A };", "underlying type"},
      {"__device__ void f(int &x) {}", "reference"},
      {"__device__ void f(int x = 1) {}", "default argument"},
      {"__device__ void f(int); __device__ void f(bool);", "overloads"},
      {"typedef float (*F)(float);", "function pointer"},
      {"__device__ int counter = 0;", "__device__ variable 'counter'"},
      {"__constant__ float w[3];", "__constant__ variable 'w'"},
      {"__device__ void f() { __shared__ int s; }", "__shared__"},
      {"__device__ int f(); __device__ int g() { return f(); } int f() { return g(); }",
       "recursion"},
      {"__global__ void k(float **rows) {}", "pointer to a pointer"},
      {"__global__ void k(cudaTextureObject_t t) {}", "texture"}};
  for (const auto &[text, construct] : declarations)
    SE_EXPECT_ERROR(translate("\n" + std::string(text)), Unsupported, "k.cu:2:", construct);

  const std::pair<const char *, const char *> statements[] = {
      {"asm(\"exit;\");", "inline PTX"},
      {"n = __shfl_xor_sync(~0u, n, 1);", "__shfl_xor_sync"},
      {"n = warpSize;", "warpSize"},
      {"n = __syncthreads_count(n);", "counting barrier"},
      {"__threadfence();", "__threadfence"},
      {"volatile float *v = s; v[n] += v[n + 2]; v[n] += v[n + 1];", "moving in step"},
      {"auto x = 1.5f;", "auto"},
      {"static int calls = 0;", "static variable"},
      {"assert(n);", "assert"},
      {"dim3 d = {1};", "dim3"},
      {"k<<<1, 1>>>(g, n);", "<<<"},
      {"n = [] { return 1; }();", "lambda"},
      {"float *p = n ? g : s;", "global and shared"},
      {"*(float *)(size_t)n = 0;", "integer to a pointer"}};
  for (const auto &[text, construct] : statements)
    SE_EXPECT_ERROR(translate(inKernel(text)), Unsupported, "k.cu:2:", construct);
}

TEST(Refusals, SpareUnusedMacrosSkippedBranchesAndTheUsersOwnNames) {
  SE_EXPECT_OK(translate("#define PTX asm(\"exit;\")\n#if 0\ntemplate\n#endif\n#define NDEBUG\n" +
                         inKernel("int clock = 0, warpSize = 32; assert(clock < warpSize);")));
}

TEST(Refusals, CoverAReturnThatSomeThreadsTakeBeforeABarrier) {
  const std::string helpers = "void wait(); int lane() { return threadIdx.x; } ";
  for (const char *body :
       {"if (threadIdx.x >= n) return; __syncthreads();",
        "int i = 0; if (lane()) i = 1; if (g[i] > 0) { return; } wait();",
        "for (int i = 0, j = 0; i < n; ++i) { wait(); if (j) return; j = lane(); }",
        "if (lane()) n = 0; else if (n) return; wait();",
        "int i = 0; while (true) { if (lane() < i) break; ++i; } if (i) return; wait();"})
    SE_EXPECT_ERROR(translate(helpers + inKernel(body) + "void wait() { __syncthreads(); }"),
                    Unsupported, "k.cu:2:", "return", "barrier");
  for (const char *body : {"if (blockIdx.x >= n) return; __syncthreads();",
                           "s[lane()] = 1; __syncthreads(); if (s[0] > 0) return; __syncthreads();",
                           "__syncthreads(); if (lane()) return; g[0] = 1;"})
    SE_EXPECT_OK(translate(helpers + inKernel(body))) << body;
}

TEST(Refusals, OfMalformedSourceAreCompileErrorsInTheIncludedFile) {
  SE_EXPECT_ERROR(translate("#line 30 \"util.h\"\n" + inKernel("n = (1;")), CompileFailed,
                  "util.h:31:", "expected ')'");
  SE_EXPECT_ERROR(translate(inKernel("n = get_global_id(0);")), CompileFailed,
                  "k.cu:2:", "'get_global_id' is not declared");
}

} // namespace
} // namespace streamexecutor::test
