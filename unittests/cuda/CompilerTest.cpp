#include "cuda/compiler/Compiler.h"
#include "cuda/compiler/Binary.h"
#include "support/Assertions.h"

#include <dlfcn.h>

namespace streamexecutor::test {
namespace {

using kit::CodeBundle;

struct Request {
  const char *text;
  std::vector<const char *> options{}, kernels{}, globals{}, functions{};
  std::uint32_t flags = 0;

  SeSource get() {
    for (auto *list : {&options, &kernels, &globals, &functions})
      list->push_back(nullptr);
    return {SE_SOURCE_SIZE,  flags,          "cuda-c++",
            "my kernels.cu", text,           std::string_view(text).size(),
            options.data(),  kernels.data(), globals.data(),
            functions.data()};
  }
};

const kit::Symbol &find(const std::vector<kit::Symbol> &symbols, std::string_view name) {
  return *take(kit::findSymbol(symbols, name, "symbol"));
}

bool defines(const CodeBundle &product, const kit::Symbol &symbol) {
  return take(cuda::readSymbols(product.code)).contains(symbol.symbol);
}

class CudaCompiler : public testing::Test {
protected:
  void SetUp() override {
    if (toolkit.nvrtc.empty() || toolkit.jitLink.empty())
      GTEST_SKIP() << "NVRTC or nvJitLink is not installed";
  }

  Expected<plugin::Code> tryCompile(Request request) const {
    return compiler.compile(request.get());
  }
  CodeBundle compile(Request request) const {
    return take(CodeBundle::unpack(take(tryCompile(std::move(request))).bytes));
  }
  Expected<plugin::Code> link(std::vector<Request> requests) const {
    std::vector<std::string> objects;
    for (Request &request : requests) {
      request.flags = SE_COMPILE_OBJECT;
      objects.push_back(take(tryCompile(request)).bytes);
    }
    return compiler.link(std::vector<std::string_view>(objects.begin(), objects.end()));
  }

  const cuda::Toolkit toolkit = cuda::Toolkit::find(SE_CUDA_MAJOR);
  const cuda::Compiler compiler{toolkit, 90};
};

TEST_F(CudaCompiler, IdentityLoadsNothingAndCoversTheTargetAndToolkit) {
  const auto isLoaded = [&] { return dlopen(toolkit.nvrtc.c_str(), RTLD_NOW | RTLD_NOLOAD); };
  const void *before = isLoaded();
  EXPECT_EQ(compiler.getIdentity(), cuda::Compiler(toolkit, 90).getIdentity());
  EXPECT_NE(compiler.getIdentity(), cuda::Compiler(toolkit, 80).getIdentity());
  EXPECT_NE(compiler.getIdentity(), cuda::Compiler({}, 90).getIdentity());
  EXPECT_EQ(isLoaded(), before);
}

TEST_F(CudaCompiler, MissingToolsAreUnavailable) {
  const cuda::Compiler without({}, 90);
  SE_EXPECT_ERROR(without.compile(Request{""}.get()), Unavailable, "NVRTC", "CUDA_HOME");
  SE_EXPECT_ERROR(without.link({}), Unavailable, "nvJitLink");
}

TEST_F(CudaCompiler, KernelsAreFoundByTheirSourceNames) {
  const CodeBundle product = compile({.text = R"(
    extern "C" __global__ void plain(float *x) { *x = 1; }
    __global__ void mangled(float *x) { *x = 2; }
    static __global__ void internal(float *x) { *x = 3; }
    namespace { __global__ void anonymous(float *x) { *x = 4; } }
    namespace a { __global__ void nested(float *x) { *x = 5; }
                  extern "C" __global__ void inC(float *x) { *x = 6; } }
    template <typename T> __global__ void fill(T *x, T v) { *x = v; }
    __global__ void fill(char *x) { *x = 7; }
    template __global__ void fill<int>(int *, int);)",
                                      .kernels = {"fill<float3>"}});
  for (const char *name : {"plain", "mangled", "internal", "anonymous", "a::nested", "a::inC",
                           "fill<float3>", "fill"}) {
    const kit::Symbol &kernel = find(product.kernels, name);
    EXPECT_TRUE(defines(product, kernel)) << name;
    EXPECT_EQ(kernel.flags, cuda::hasSignature) << name;
  }
  EXPECT_EQ(find(product.kernels, "fill").symbol, "_Z4fillPc");
  EXPECT_TRUE(defines(product, find(product.kernels, "fill<int>")));
  EXPECT_EQ(product.kernels.size(), 9u);
}

TEST_F(CudaCompiler, SignaturesHaveKindsClassesAndSizes) {
  const CodeBundle product = compile({R"(
    struct Big { double values[5]; };
    __global__ void k(const float *__restrict__ x, long n, double d, Big big) {})"});
  std::vector<std::tuple<int, int, std::uint64_t, std::string>> found;
  for (const plugin::Parameter &p : find(product.kernels, "k").parameters)
    found.emplace_back(p.kind, p.typeClass, p.typeBytes, p.typeName);
  const decltype(found) expected{{SE_ARGUMENT_MEMORY, SE_TYPE_FLOAT, 4, "float"},
                                 {SE_ARGUMENT_VALUE, SE_TYPE_INTEGER, 8, "long"},
                                 {SE_ARGUMENT_VALUE, SE_TYPE_FLOAT, 8, "double"},
                                 {SE_ARGUMENT_VALUE, SE_TYPE_STRUCT, 40, "Big"}};
  EXPECT_EQ(found, expected);
}

TEST_F(CudaCompiler, SignaturesSayWhichMemoryIsReadOnly) {
  const CodeBundle product = compile({R"(
    typedef const float Fixed;
    __global__ void k(int n, float *const a, const float **b, float (*c)[3], void *d,
                      const float *__restrict__ e, Fixed *f, float *const *g, const float (*h)[3],
                      const volatile void *i) {})"});
  std::vector<int> found;
  for (const plugin::Parameter &p : find(product.kernels, "k").parameters)
    found.push_back(p.access);
  std::vector<int> expected{SE_ACCESS_UNKNOWN};
  expected.insert(expected.end(), 4, SE_ACCESS_WRITABLE);
  expected.insert(expected.end(), 5, SE_ACCESS_READ_ONLY);
  EXPECT_EQ(found, expected);
}

TEST_F(CudaCompiler, VariablesAndFunctionsHaveSymbols) {
  const CodeBundle product = compile({.text = R"(
    __constant__ float weights[9];
    __device__ char large[1 << 20];
    namespace a { __device__ int count = 3; }
    template <int N> __device__ int table[N];
    SE_FUNCTION_TYPE(Step, double, double);
    __device__ double twice(double x) { return 2 * x; }
    __global__ void apply(Step f, SE_GLOBAL double *x) {
      __shared__ double tile[4096];
      tile[threadIdx.x] = SE_CALL(Step, f, *x);
      *x = tile[0];
      printf("done");
    })",
                                      .globals = {"table<4>"},
                                      .functions = {"twice"}});
  for (const char *name : {"weights", "large", "a::count", "table<4>"})
    EXPECT_TRUE(defines(product, find(product.globals, name))) << name;
  EXPECT_EQ(product.globals.size(), 4u);
  EXPECT_TRUE(defines(product, find(product.functions, "twice")));
  EXPECT_EQ(find(product.functions, "twice").parameters.size(), 2u);
  EXPECT_EQ(find(product.kernels, "apply").parameters[0].typeClass, SE_TYPE_FUNCTION);
}

TEST_F(CudaCompiler, CHeadersWorkInBothSpellings) {
  SE_EXPECT_OK(tryCompile({R"(
    static_assert(sizeof(uint32_t) == 4 && FLT_MAX < INFINITY && INT_MAX > 0, "with no include");
    static_assert(sizeof(uint) == 4 && sizeof(ushort) == 2, "with no include");
    typedef unsigned int uint;
    #include <assert.h>
    #include <float.h>
    #include <limits.h>
    #include <math.h>
    #include <stdbool.h>
    #include <stddef.h>
    #include <stdint.h>
    #include <stdio.h>
    #include <stdlib.h>
    #include <string.h>
    #include <cassert>
    #include <cfloat>
    #include <climits>
    #include <cmath>
    #include <cstddef>
    #include <cstdint>
    #include <cstdio>
    #include <cstdlib>
    #include <cstring>
    struct S { char c; std::int64_t n; };
    static_assert(offsetof(S, n) == 8 && UINT64_C(1) << 63 > INT64_MAX, "");
    static_assert(1 + FLT_EPSILON > 1 && 1 + FLT_EPSILON / 2 == 1 && FLT_MIN == 0x1p-126f, "");
    static_assert(FLT_MAX == 0x1.fffffep127f && DBL_MAX == 0x1.fffffffffffffp1023, "");
    static_assert(DBL_EPSILON == 0x1p-52 && DBL_MIN == 0x1p-1022, "");
    __global__ void k(float *x, std::size_t n) {
      assert(x != NULL);
      std::memset(x, 0, n);
      std::printf("%f", std::sqrt(x[0]) + std::abs(x[1]) + std::pow(x[2], 2) + M_PI + NAN);
    })"}));
}

TEST_F(CudaCompiler, ToolkitHeadersAreFound) {
  SE_EXPECT_OK(tryCompile({R"(
    #include <cuda_runtime.h>
    #include <cuda_fp16.h>
    #include <cooperative_groups.h>
    #include <cub/warp/warp_reduce.cuh>
    __global__ void k(__half *x, uint64_t *sum) {
      __shared__ cub::WarpReduce<uint64_t>::TempStorage storage;
      const float value = __half2float(x[threadIdx.x] + CUDART_ONE_FP16);
      *sum = cub::WarpReduce<uint64_t>(storage).Sum(value < INFINITY && value < FLT_MAX);
      cooperative_groups::this_thread_block().sync();
    })"}));
}

TEST_F(CudaCompiler, HalfPrecisionNeedsNoHeadersFromTheToolkit) {
  cuda::Toolkit bare = toolkit;
  bare.includeDirectories.clear();
  SE_EXPECT_OK(cuda::Compiler(bare, 90).compile(Request{R"(
    #include <cuda_bf16.h>
    __global__ void k(half2 *x, nv_bfloat16 *y) {
      atomicAdd(x, __shfl_xor_sync(~0U, __hfma2(x[1], x[2], __ldg(x + 3)), 1));
      __stcs(y, hexp(y[1] * nv_bfloat16(x->y)));
    })"}
                                                    .get()));
}

TEST_F(CudaCompiler, DependentLaunchCallsWorkWithOrWithoutTheRuntimesHeader) {
  const std::string kernel = R"(
    __global__ void k() {
      cudaTriggerProgrammaticLaunchCompletion();
      cudaGridDependencySynchronize();
    })";
  SE_EXPECT_OK(tryCompile({kernel.c_str()}));
  SE_EXPECT_OK(tryCompile({("#include <cuda_runtime.h>" + kernel).c_str()}));
  SE_EXPECT_OK(cuda::Compiler(toolkit, 80).compile(Request{kernel.c_str()}.get()));
}

TEST_F(CudaCompiler, ErrorsHaveTheUsersFileAndLine) {
  SE_EXPECT_ERROR(tryCompile({"__global__ void a() {}\n\n__global__ void b() { oops; }"}),
                  CompileFailed, "my kernels.cu(3)", "oops");
  SE_EXPECT_ERROR(tryCompile({.text = "", .kernels = {"absent<int>"}}), CompileFailed, "absent");
  SE_EXPECT_ERROR(tryCompile({.text = "", .options = {"--frobnicate"}}), CompileFailed,
                  "frobnicate");
}

TEST_F(CudaCompiler, ToolkitHeadersAddNoWarningsToALog) {
  const Error error = tryCompile({"#include <cuda/std/cstdint>\nint n = oops;"}).takeError();
  SE_EXPECT_ERROR(error, CompileFailed, "oops");
  EXPECT_EQ(error.getMessage().find("warning"), std::string::npos) << error.getMessage();
}

TEST_F(CudaCompiler, CommonNvccOptionsAreTaken) {
  const CodeBundle product = compile(
      {.text = "__global__ void NAME(float *x) { *x = sinf(*x); }",
       .options = {"-O3", "-std=c++11", "--use_fast_math", "-DNAME=k", "-arch=sm_90a", "-G"}});
  EXPECT_TRUE(defines(product, find(product.kernels, "k")));
}

TEST_F(CudaCompiler, AGpuNewerThanTheToolkitGetsPtx) {
  const cuda::Compiler future(toolkit, 990);
  Request request{"__global__ void k(int n) {}"};
  const CodeBundle product = take(CodeBundle::unpack(take(future.compile(request.get())).bytes));
  EXPECT_EQ(product.format, "ptx");
  EXPECT_NE(product.code.find(".entry " + find(product.kernels, "k").symbol), std::string::npos);
  request.flags = SE_COMPILE_OBJECT;
  SE_EXPECT_ERROR(future.compile(request.get()), Unsupported, "sm_990");
  SE_EXPECT_ERROR(cuda::Compiler(toolkit, 20).compile(request.get()), Unsupported, "sm_20");
}

TEST_F(CudaCompiler, MeasuresFields) {
  Request request{"struct Inner { char c; float4 v; }; struct Outer { int n; Inner inner; };"};
  const std::vector<plugin::FieldQuery> queries{{"Outer", ""}, {"Outer", "inner.v"}};
  const auto layouts = take(compiler.measure(request.get(), queries));
  ASSERT_EQ(layouts.size(), 2u);
  EXPECT_EQ(layouts[0].bytes, 48u);
  EXPECT_EQ(layouts[1].offset, 32u);
  EXPECT_EQ(layouts[1].bytes, 16u);
  const std::vector<plugin::FieldQuery> absent{{"Outer", "absent"}};
  SE_EXPECT_ERROR(compiler.measure(request.get(), absent), CompileFailed, "absent");
}

constexpr const char *caller = R"(
  __device__ float helper(float);
  __device__ char large[1 << 20];
  __global__ void k(float *x) {
    __shared__ float tile[8192];
    tile[threadIdx.x] = helper(*x);
    *x = tile[1];
  })";
constexpr const char *helper = "__device__ float helper(float x) { return x + 1; }";

TEST_F(CudaCompiler, LinkKeepsTheSymbolsOfEveryObject) {
  const CodeBundle product = take(CodeBundle::unpack(
      take(link({{caller},
                 {helper},
                 {.text = "__constant__ int unused; __device__ int extra(int n) { return n; }",
                  .functions = {"extra"}}}))
          .bytes));
  EXPECT_TRUE(defines(product, find(product.kernels, "k")));
  EXPECT_TRUE(defines(product, find(product.functions, "extra")));
  EXPECT_TRUE(defines(product, find(product.globals, "unused")));
}

TEST_F(CudaCompiler, LinkNamesUndefinedAndDuplicateSymbols) {
  SE_EXPECT_ERROR(link({{caller}}), CompileFailed, "Undefined", "helper");
  SE_EXPECT_ERROR(link({{caller}, {helper}, {helper}}), CompileFailed, "helper(float)", "object 2",
                  "object 3");
  SE_EXPECT_ERROR(link({{"__device__ int n;"}, {"__device__ int n = 1;"}}), CompileFailed, "'n'");
}

TEST_F(CudaCompiler, LinkNamesAnObjectOfAnotherArchitecture) {
  SE_EXPECT_ERROR(link({{caller}, {.text = helper, .options = {"-arch=sm_80"}}}), CompileFailed,
                  "object 2", "sm_90", "-arch");
}

TEST_F(CudaCompiler, ObjectsMayShareInlineAndStaticNames) {
  const std::string shared = R"(
    inline __noinline__ __device__ int a(int n) { return n + 1; }
    static __noinline__ __device__ int b(int n) { printf("%d", n); return n + 2; }
    template <int N> __global__ void c(int *x) { *x = a(b(N)) + sinf(*x) / *x; })";
  const std::string first = shared + "__global__ void first(int *x) { *x = a(b(*x)); }";
  const std::string second = shared + "__global__ void second(int *x) { *x = b(a(*x)); }";
  SE_EXPECT_OK(link({{.text = first.c_str(), .kernels = {"c<1>"}},
                     {.text = second.c_str(), .kernels = {"c<1>"}}}));
}

TEST_F(CudaCompiler, EveryTruncationOfACubinIsRefused) {
  const std::string cubin = compile({"__global__ void k(int *x) { *x = 1; }"}).code;
  SE_EXPECT_OK(cuda::validateBinary(cubin));
  for (std::size_t size = 0; size < cubin.size(); ++size)
    SE_EXPECT_ERROR(cuda::validateBinary(cubin.substr(0, size)), InvalidArgument);
}

TEST_F(CudaCompiler, ADamagedCubinIsNeverReadOutOfBounds) {
  std::string cubin = compile({"__global__ void k(int *x) { *x = 1; }"}).code;
  std::size_t refused = 0;
  for (char &byte : cubin) {
    byte = static_cast<char>(~byte);
    refused += static_cast<bool>(cuda::validateBinary(cubin));
    byte = static_cast<char>(~byte);
  }
  EXPECT_GT(refused, 100u);
}

} // namespace
} // namespace streamexecutor::test
