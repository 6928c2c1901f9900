// Signatures, logs, function values and links of OpenCL C.
#include "OpenCLTest.h"

#include <streamexecutor/Struct.h>

namespace opencl_test {
struct Pair {
  float weight;
  int count;
};
} // namespace opencl_test
SE_STRUCT(opencl_test::Pair, weight, count);

namespace streamexecutor::test {
namespace {

using opencl_test::Pair;
using Step = float(float);
using Steps = Memory<const FunctionPointer<Step>>;

constexpr const char *applyEach = R"(
SE_FUNCTION_TYPE(Step, float, float);
kernel void apply(global const Step *steps, global float *x) {
  x[get_global_id(0)] = SE_CALL(Step, steps[get_global_id(0)], x[get_global_id(0)]);
})";

class OpenCLCompiler : public OpenCLTest {
protected:
  Object compileObject(const Source &source) const { return take(device.compileObject(source)); }
};
SE_INSTANTIATE_ON_DEVICES(OpenCLCompiler);

TEST_P(OpenCLCompiler, TypedefsEnumsStructsAndVectorsAreResolved) {
  const Module module = compile(R"(
    #if defined(__SPIR__) || !defined(__SPIR__)
    typedef float real;
    #endif
    enum Mode { Fast };
    struct Wide { char tag; long values[2]; };
    #define KERNEL(name) __kernel void name(global real *restrict out, const real k, enum Mode m, \
                                            struct Wide w, float3 v, local unsigned short *tile)
    KERNEL(all) { *out = k + m + w.values[1] + v.z; })");
  struct Wide {
    char tag;
    long values[2];
  };
  using Tile = SharedDeviceMemory<std::uint16_t>;
  const auto all =
      take(module.getKernel<Kernel<Memory<float>, float, int, Wide, float4, Tile>>("all"));
  auto out = allocate<float>(1);
  stream.thenLaunch(1, 1, all, out, 1.0F, 20, Wide{0, {0, 300}}, float4{0, 0, 4000, 0},
                    Tile::makeFromElementCount(1));
  EXPECT_EQ(download(out), std::vector{4321.0F});

  const auto get = [&]<typename... P>(Kernel<P...> *) {
    return module.getKernel<Kernel<P...>>("all").takeError();
  };
  const auto mismatch = [&]<typename... P>(P...) {
    return get(static_cast<Kernel<P...> *>(nullptr));
  };
  const Tile tile = Tile::makeFromElementCount(0);
  SE_EXPECT_ERROR(mismatch(Memory<int>(), 0.F, 0, Wide{}, float4{}, tile), SignatureMismatch,
                  "parameter 1", "real (4 bytes)");
  SE_EXPECT_ERROR(mismatch(Memory<float>(), 0.0, 0, Wide{}, float4{}, tile), SignatureMismatch,
                  "parameter 2", "real (4 bytes)");
  SE_EXPECT_ERROR(mismatch(Memory<float>(), 0.F, 0.F, Wide{}, float4{}, tile), SignatureMismatch,
                  "parameter 3", "enum Mode");
  SE_EXPECT_ERROR(mismatch(Memory<float>(), 0.F, 0, float4{}, float4{}, tile), SignatureMismatch,
                  "parameter 4", "24 bytes");
  SE_EXPECT_ERROR(mismatch(Memory<float>(), 0.F, 0, Wide{}, float3{}, tile), SignatureMismatch,
                  "parameter 5", "float3 (16 bytes)");
  SE_EXPECT_ERROR(mismatch(Memory<float>(), 0.F, 0, Wide{}, float4{}, Memory<std::uint16_t>()),
                  SignatureMismatch, "parameter 6", "shared");
  SE_EXPECT_ERROR(module.getKernel<Kernel<>>("none"), NotFound, "it has 'all'");
}

TEST_P(OpenCLCompiler, OpaqueTypeLeavesTheOtherParametersChecked) {
  const Module module = compile("struct Opaque; typedef short Id;\n"
                                "kernel void k(global struct Opaque *p, Id id) {}");
  SE_EXPECT_OK(module.getKernel<Kernel<Memory<int>, short>>("k"));
  SE_EXPECT_ERROR((module.getKernel<Kernel<Memory<int>, int>>("k")), SignatureMismatch, "Id (2");
}

// Only the compiler knows __SIZEOF_INT__, so the declarations that are read ahead are wrong.
TEST_P(OpenCLCompiler, SignatureIsTheCompilersWhereConditionsSurprise) {
  const Module module = compile(R"(
    #ifdef __SIZEOF_INT__
    typedef long Chosen;
    kernel void k(Chosen value) {}
    #else
    kernel void k(float value) {}
    #endif)");
  SE_EXPECT_OK(module.getKernel<Kernel<long>>("k"));
  SE_EXPECT_ERROR(module.getKernel<Kernel<float>>("k"), SignatureMismatch, "Chosen (8 bytes)");
}

TEST_P(OpenCLCompiler, TextInASpecIsCheckedToo) {
  MultiKernelLoaderSpec spec;
  spec.addOpenCLTextInMemory("k", "typedef int Count; kernel void k(Count n) {}");
  SE_EXPECT_ERROR(device.createKernel<Kernel<double>>(spec), SignatureMismatch, "Count (4 bytes)");
}

TEST_P(OpenCLCompiler, LogHasTheUsersFileAndLineAndNothingGenerated) {
  const Error error =
      device.compile(Source::openCL("/* two\nlines */\nkernel void k(Missing m) {}", "my file.cl"))
          .takeError();
  SE_EXPECT_ERROR(error, CompileFailed, "my file.cl:3:", "Missing");
  EXPECT_EQ(error.getMessage().find("<generated>"), std::string::npos) << error.getMessage();
}

TEST_P(OpenCLCompiler, UnknownOptionAndUndefinedFunctionAreNamed) {
  SE_EXPECT_ERROR(device.compile(Source::openCL("kernel void k() {}").addOption("--no-such-thing")),
                  CompileFailed, "no-such-thing");
  SE_EXPECT_ERROR(device.compile(Source::openCL(
                      "int absent(int); kernel void k(global int *x) { *x = absent(*x); }")),
                  CompileFailed, "absent");
}

TEST_P(OpenCLCompiler, NvccOptionsAreTranslatedForCudaSource) {
  const Module module = take(device.compile(
      Source::cuda("__global__ void k(int *x) { *x = VALUE; }")
          .addOption(
              "-std=c++17 --use_fast_math -O3 -arch sm_90 -lineinfo --fmad=false -DVALUE=7")));
  auto x = allocate<int>(1);
  stream.thenLaunch(1, 1, take(module.getKernel<Kernel<Memory<int>>>("k")), x);
  EXPECT_EQ(download(x), std::vector{7});
}

TEST_P(OpenCLCompiler, KernelsMayHaveNoParameters) {
  const Module module = compile("kernel void a() {} kernel void b(void); kernel void b(void) {}");
  const Module cuda = take(device.compile(Source::cuda("__global__ void c() {}")));
  stream.thenLaunch(1, 1, take(module.getKernel<Kernel<>>("a")))
      .thenLaunch(1, 1, take(module.getKernel<Kernel<>>("b")))
      .thenLaunch(1, 1, take(cuda.getKernel<Kernel<>>("c")));
  SE_EXPECT_OK(stream.blockHostUntilDone());
  SE_EXPECT_ERROR(module.getKernel<Kernel<int>>("a"), SignatureMismatch, "takes 0");
}

TEST_P(OpenCLCompiler, ImageParameterIsRefused) {
  SE_EXPECT_ERROR(
      compile("kernel void k(read_only image2d_t i) {}").getKernel<Kernel<Memory<int>>>("k"),
      Unsupported, "image");
  SE_EXPECT_ERROR(compile("typedef read_only image2d_t Picture; kernel void k(Picture p) {}")
                      .getKernel<Kernel<std::uint64_t>>("k"),
                  Unsupported, "image");
  SE_EXPECT_ERROR(compile("kernel void k(sampler_t s) {}").getKernel<Kernel<std::uint64_t>>("k"),
                  Unsupported, "sampler");
}

TEST_P(OpenCLCompiler, RecursionIsRefusedBeforeTheDriverSeesIt) {
  SE_EXPECT_ERROR(device.compile(Source::openCL("int f(int n) { return n < 2 ? n : f(n - 1) + "
                                                "f(n - 2); }\n"
                                                "kernel void k(global int *x) { *x = f(*x); }")),
                  Unsupported, ":1: error", "recursion ('f')");
  const Object even = compileObject(
      Source::openCL("int odd(int); int even(int n) { return n ? 2 * odd(n - 1) : 1; }"));
  const Object odd = compileObject(
      Source::openCL("int even(int); int odd(int n) { return n ? 2 * even(n - 1) : 0; }\n"
                     "kernel void k(global int *x) { *x = odd(*x); }"));
  SE_EXPECT_ERROR(device.link({even, odd}), Unsupported, "recursion");
  SE_EXPECT_OK(device.compile(Source::openCL(R"(
      int sum(int a) { int sum = a; return sum; }
      int __attribute__((overloadable)) f(int a) { return sum(a); }
      __attribute__((overloadable)) int f(float a) { return f((int)a); }
      kernel void k(global int *x) { *x = f(1.5f); })")));
}

TEST_P(OpenCLCompiler, BadFunctionValueCallsNothing) {
  const Module module = take(device.compile(Source::openCL(applyEach + std::string(R"(
        typedef float real;
        real twice(const real x) { return 2 * x; }
        int other(int x) { return 77; })"))
                                                .exportFunction<Step>("twice")
                                                .exportFunction<int(int)>("other")));
  const auto bits = [](auto function) {
    return std::bit_cast<std::uint64_t>(take(function).value());
  };
  const std::uint64_t twice = bits(module.getFunction<Step>("twice"));
  std::vector<FunctionPointer<Step>> steps;
  for (const std::uint64_t value :
       {twice, bits(module.getFunction<int(int)>("other")), 0UL, 99UL, twice + (1UL << 32), ~0UL})
    steps.push_back(std::bit_cast<FunctionPointer<Step>>(value));
  auto x = upload(std::vector(steps.size(), 4.0F));
  stream.thenLaunch(steps.size(), 1, take(module.getKernel<Kernel<Steps, Memory<float>>>("apply")),
                    upload(steps), x);
  EXPECT_EQ(download(x), (std::vector<float>{8, 0, 0, 0, 0, 0}));
}

TEST_P(OpenCLCompiler, FunctionsTakeStructsPointersFunctionsOrNothing) {
  using Get = int();
  using Store = void(float *, Pair, FunctionPointer<Get>);
  const Module module = take(device.compile(Source::openCL(R"(
      SE_FUNCTION_TYPE(Get, int, void)
      SE_FUNCTION_TYPE(Store, void, SE_GLOBAL float *out, Pair, Get);
      #define DEFINE(n) static int get##n(void) { return n; }
      DEFINE(5)
      void store(SE_GLOBAL float out[], Pair p, Get g) { *out = p.weight * p.count + SE_CALL(Get, g); }
      kernel void k(Store s, Get g, global float *out) {
        SE_CALL(Store, s, out, (Pair){1.5f, 4}, g);
      })")
                                                .declare<Pair>()
                                                .exportFunction<Get>("get5")
                                                .exportFunction<Store>("store")));
  using K = Kernel<DeviceFunction<Store>, DeviceFunction<Get>, Memory<float>>;
  auto out = allocate<float>(1);
  stream.thenLaunch(1, 1, take(module.getKernel<K>("k")), take(module.getFunction<Store>("store")),
                    take(module.getFunction<Get>("get5")), out);
  EXPECT_EQ(download(out), std::vector{11.0F});
  SE_EXPECT_ERROR(
      (module.getKernel<Kernel<DeviceFunction<Store>, DeviceFunction<Step>, Memory<float>>>("k")),
      SignatureMismatch, "parameter 2");
}

TEST_P(OpenCLCompiler, FunctionsThatCouldNotBeCalledSafelyAreRefused) {
  SE_EXPECT_ERROR(device.compile(Source::openCL(applyEach + std::string(R"(
                    float helper(float x) { return SE_CALL(Step, 1, x); }
                    float again(float x) { return helper(x); })"))
                                     .exportFunction<Step>("again")),
                  Unsupported, "'again'", "recurse");
  SE_EXPECT_ERROR(device.compile(Source::openCL("SE_FUNCTION_TYPE(Put, void, SE_GLOBAL int *);\n"
                                                "void put(int *p) { *p = 1; }")
                                     .exportFunction<void(int *)>("put")),
                  CompileFailed, "'put'", "SE_GLOBAL");
}

TEST_P(OpenCLCompiler, LinkDispatchesAcrossObjectsAndNamesBadSymbols) {
  const Object kernel = compileObject(Source::openCL(applyEach + std::string(R"(
      float offset(void);
      float shift(float x) { return x + offset(); })"))
                                          .exportFunction<Step>("shift"));
  const Object functions = compileObject(Source::openCL(R"(
      typedef float real;
      constant float amount = 10;
      float offset(void) { return amount; }
      real negate(real x) { return -x; })")
                                             .exportFunction<Step>("negate"));
  const Module module = take(device.link({kernel, functions}));
  auto x = upload(std::vector{1.0F, 2.0F});
  stream.thenLaunch(2, 1, take(module.getKernel<Kernel<Steps, Memory<float>>>("apply")),
                    take(module.createFunctionTable<Step>({"negate", "shift"})), x);
  EXPECT_EQ(download(x), (std::vector{-1.0F, 12.0F}));
  SE_EXPECT_ERROR((module.getKernel<Kernel<Steps, Memory<int>>>("apply")), SignatureMismatch, "2");

  SE_EXPECT_ERROR(device.link({kernel}), CompileFailed, "undefined symbol 'offset'");
  const Object again =
      compileObject(Source::openCL("constant float amount = 1; float offset(void) { return 0; } "
                                   "static int negate() { return 0; }"));
  const Error error = device.link({kernel, functions, again}).takeError();
  SE_EXPECT_ERROR(error, CompileFailed, "duplicate symbol 'offset'", "duplicate symbol 'amount'");
  EXPECT_EQ(error.getMessage().find("negate"), std::string::npos) << error.getMessage();
}

} // namespace
} // namespace streamexecutor::test
