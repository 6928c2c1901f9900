// Device functions as values, and linking.
#include "CompileFixture.h"

#include <bit>

namespace functions {
using Step = float(float);
struct Stage {
  se::FunctionPointer<Step> step;
  float offset;
};
} // namespace functions
SE_STRUCT(functions::Stage, step, offset);

namespace streamexecutor::test {
namespace {

using namespace functions;

const std::string kernelText = R"(
  SE_FUNCTION_TYPE(Step, float, float);
  DEVICE float increment(float x) { return x + 1; }
  KERNEL chain(SE_GLOBAL float *out, SE_GLOBAL const Step *steps, int count) {
    float x = 1;
    for (int i = 0; i < count; ++i)
      out[i] = x = SE_CALL(Step, steps[i], x);
  })";
const std::string twiceText = "DEVICE float twice(float x) { return x * 2; }\n";

class DeviceFunctions : public CompilingDeviceTest {
protected:
  using Floats = std::vector<float>;
  using Chain = Kernel<Memory<float>, Memory<const FunctionPointer<Step>>, int>;
  using Once = Kernel<Memory<float>, DeviceFunction<Step>>;

  void SetUp() override {
    CompilingDeviceTest::SetUp();
    SE_REQUIRE_CAPABILITY(DeviceFunctions);
  }

  /// One source for most tests, so that only the first compiles it.
  Source getSource() const { return getSources()[0]; }
  std::vector<Source> getSources() const {
    std::vector<Source> sources = makeSources(kernelText + twiceText + R"(
      DEVICE int pick(SE_GLOBAL const int *p, int i) { return p[i]; }
      DEVICE float unlisted(float x) { return x; }
      KERNEL once(SE_GLOBAL float *out, Step f) { *out = SE_CALL(Step, f, 10); }
      KERNEL staged(SE_GLOBAL float *out, Stage s) { *out = SE_CALL(Step, s.step, s.offset); })");
    for (Source &source : sources) {
      source.declare<Stage>().exportFunction<Step>("increment").exportFunction<Step>("twice");
      source.exportFunction<int(const int *, int)>("pick");
    }
    return sources;
  }

  /// Gets a kernel whose only parameter is a function.
  template <typename Signature> static auto check(const Module &module, const char *name) {
    return module.getKernel<Kernel<DeviceFunction<Signature>>>(name);
  }

  Floats runChain(const Module &module, const std::vector<std::string> &names) {
    const FunctionTable<Step> table = take(module.createFunctionTable<Step>(names));
    return run(take(module.getKernel<Chain>("chain")), table.size(), table, table.size());
  }
};
SE_INSTANTIATE_ON_DEVICES(DeviceFunctions);

TEST_P(DeviceFunctions, TablesInAnyOrderCompileNothing) {
  for (const Source &source : getSources()) {
    const Module module = take(device.compile(source));
    const std::uint64_t compilations = device.getStats().compilations;
    EXPECT_EQ(runChain(module, {"increment", "twice"}), (Floats{2, 4}));
    EXPECT_EQ(runChain(module, {"twice", "increment"}), (Floats{2, 3}));
    EXPECT_EQ(runChain(module, {"twice", "twice", "twice"}), (Floats{2, 4, 8}));
    EXPECT_EQ(device.getStats().compilations, compilations);
  }
}

TEST_P(DeviceFunctions, FunctionIsAnArgumentAFieldOrAnElement) {
  Module module = take(device.compile(getSource()));
  const DeviceFunction<Step> twice = take(module.getFunction<Step>("twice"));
  const auto once = take(module.getKernel<Once>("once"));
  const auto bare = take(module.getKernel<Kernel<Memory<float>, FunctionPointer<Step>>>("once"));
  const auto staged = take(module.getKernel<Kernel<Memory<float>, Stage>>("staged"));
  const auto chain =
      take(module.getKernel<Kernel<Memory<float>, FunctionTable<Step>, int>>("chain"));
  module = {};
  EXPECT_EQ(run(once, 1, twice), Floats{20});
  EXPECT_EQ(run(bare, 1, twice), Floats{20});
  EXPECT_EQ(run(bare, 1, twice.value()), Floats{20});
  EXPECT_EQ(run(staged, 1, Stage{twice.value(), 4}), Floats{8});
  EXPECT_EQ(run(chain, 1, upload(std::vector{twice.value()}), 1), Floats{2});
}

TEST_P(DeviceFunctions, SignatureAndNameAreChecked) {
  const Module module = take(device.compile(getSource()));
  SE_EXPECT_OK(module.getFunction<unsigned(const unsigned *, int)>("pick"));
  SE_EXPECT_ERROR(module.getFunction<float(int)>("twice"), SignatureMismatch,
                  "'twice', parameter 1", "int", "float");
  SE_EXPECT_ERROR(module.getFunction<void(float)>("twice"), SignatureMismatch, "result", "void");
  SE_EXPECT_ERROR(module.getFunction<float()>("twice"), SignatureMismatch, "0 parameters");
  SE_EXPECT_ERROR(module.getFunction<int(float *, int)>("pick"), SignatureMismatch, "parameter 1");
  SE_EXPECT_ERROR(module.createFunctionTable<Step>({"twice", "pick"}), SignatureMismatch, "pick");
  SE_EXPECT_ERROR(module.getFunction<Step>("unlisted"), NotFound, "unlisted", "exportFunction");
  SE_EXPECT_ERROR((module.getKernel<Kernel<Memory<float>, DeviceFunction<int(int)>>>("once")),
                  SignatureMismatch, "parameter 2");
}

TEST_P(DeviceFunctions, PointersAndVectorsInAFunctionTypeAreChecked) {
  for (const Source &source : makeSources(R"(
    SE_FUNCTION_TYPE(Norm, float, float3);
    SE_FUNCTION_TYPE(Sum, float, float4);
    SE_FUNCTION_TYPE(Read, void, SE_GLOBAL const long *);
    SE_FUNCTION_TYPE(Any, void, SE_GLOBAL void *);
    KERNEL norm(SE_GLOBAL const Norm *f) {}
    KERNEL sum(Sum f) {}
    KERNEL reader(Read f) {}
    KERNEL anything(Any f) {})")) {
    const Module module = take(device.compile(source));
    SE_EXPECT_OK(module.getKernel<Kernel<FunctionTable<float(float3)>>>("norm"));
    SE_EXPECT_ERROR(module.getKernel<Kernel<FunctionTable<Step>>>("norm"), SignatureMismatch,
                    "'norm'");
    SE_EXPECT_OK(check<float(float4)>(module, "sum"));
    SE_EXPECT_ERROR(check<float(int4)>(module, "sum"), SignatureMismatch, "'sum'");
    SE_EXPECT_ERROR(check<float(float2)>(module, "sum"), SignatureMismatch, "'sum'");
    SE_EXPECT_OK(check<void(const long *)>(module, "reader"));
    SE_EXPECT_OK(check<void(void *)>(module, "reader"));
    SE_EXPECT_ERROR(check<void(float *)>(module, "reader"), SignatureMismatch, "'reader'");
    SE_EXPECT_ERROR(check<void(double)>(module, "reader"), SignatureMismatch, "'reader'");
    SE_EXPECT_ERROR(check<int(long *)>(module, "reader"), SignatureMismatch, "'reader'");
    SE_EXPECT_OK(check<void(float *)>(module, "anything"));
  }
}

TEST_P(DeviceFunctions, EmptyOrForeignValueIsNotLaunched) {
  const Module module = take(device.compile(getSource()));
  const Once once = take(module.getKernel<Once>("once"));
  const Chain chain = take(module.getKernel<Chain>("chain"));
  const auto out = upload<float>({7});
  const auto expectRefused = [&](const DeviceFunction<Step> &function,
                                 const FunctionTable<Step> &table, const std::string &why) {
    SE_EXPECT_ERROR(stream.thenLaunch(1, 1, once, out, function).reset(), InvalidArgument, why);
    SE_EXPECT_ERROR(stream.thenLaunch(1, 1, chain, out, table, 1).reset(), InvalidArgument, why);
  };
  const auto expectForeign = [&](const Module &other, const std::string &why) {
    expectRefused(take(other.getFunction<Step>("twice")),
                  take(other.createFunctionTable<Step>({"twice"})), why);
  };
  expectRefused({}, {}, "empty");
  expectRefused({}, take(module.createFunctionTable<Step>({})), "empty");
  expectForeign(take(device.compile(getSource())), "another module");
  for (const Device &other : getOtherDevices()) {
    const Source source =
        withKeywords(Source::cuda(twiceText), false).exportFunction<Step>("twice");
    if (const auto foreign = other.compile(source)) {
      expectForeign(*foreign, other.getInfo().id);
      break;
    }
  }
  EXPECT_EQ(download(out), Floats{7});
}

TEST_P(DeviceFunctions, PlainPointerSyntaxWorks) {
  SE_REQUIRE_CUDA_CXX();
  using Real = float(float);
  const Module module = take(device.compile(Source::cuda(R"(
    typedef float (*func)(float);
    __device__ float square(float x) { return x * x; }
    __global__ void call(float *out, func *f) { *out = f[0](3); })")
                                                .exportFunction<Real>("square")));
  const auto call = take(module.getKernel<Kernel<Memory<float>, FunctionTable<Real>>>("call"));
  EXPECT_EQ(run(call, 1, take(module.createFunctionTable<Real>({"square"})))[0], 9);
}

TEST_P(DeviceFunctions, BadIndexCallsNothing) {
  if (!isOpenCL())
    GTEST_SKIP() << "a function value on " << info().id << " is no index";
  for (const Source &source : getSources()) {
    const Module module = take(device.compile(source));
    const auto once = take(module.getKernel<Once>("once"));
    const auto otherSignature = take(module.getFunction<int(const int *, int)>("pick")).value();
    for (const std::uint64_t index :
         {0UL, 12345UL, ~0UL, std::bit_cast<std::uint64_t>(otherSignature)})
      EXPECT_EQ(run(once, 1, std::bit_cast<FunctionPointer<Step>>(index)), Floats{0});
  }
}

TEST_P(DeviceFunctions, NewFunctionIsLinkedWithoutRecompilingTheKernel) {
  SE_REQUIRE_CAPABILITY(Link);
  const Object kernel =
      take(device.compileObject(makeSource(kernelText).exportFunction<Step>("increment")));
  const auto build = [&] {
    const Source added = makeSource("DEVICE float increment(float x);\n"
                                    "DEVICE float added(float x) { return increment(x) * 10; }");
    const Object object = take(device.compileObject(Source(added).exportFunction<Step>("added")));
    return take(device.link({kernel, object}));
  };
  const std::uint64_t before = device.getStats().compilations;
  EXPECT_EQ(runChain(build(), {"added", "increment"}), (Floats{20, 21}));
  const std::uint64_t afterFirst = device.getStats().compilations;
  EXPECT_LE(afterFirst, before + 2);
  const Module cached = build();
  EXPECT_EQ(runChain(cached, {"increment", "added"}), (Floats{2, 30}));
  EXPECT_EQ(device.getStats().compilations, afterFirst);
  SE_EXPECT_ERROR(cached.getKernel<Kernel<int>>("chain"), SignatureMismatch, "'chain'");
}

TEST_P(DeviceFunctions, LinkNamesAnUndefinedOrDuplicateSymbol) {
  SE_REQUIRE_CAPABILITY(Link);
  const Object user = take(device.compileObject(makeSource(
      "DEVICE float twice(float x);\nKERNEL k(SE_GLOBAL float *x) { *x = twice(*x); }")));
  const Object first = take(device.compileObject(makeSource(twiceText)));
  const Object second = take(device.compileObject(makeSource(twiceText + "// Another.")));
  SE_EXPECT_ERROR(device.link({user}), CompileFailed, "twice");
  SE_EXPECT_ERROR(device.link({user, first, second}), CompileFailed, "twice");
  for (const Device &other : getOtherDevices()) {
    if (other.getInfo().has(Capability::Link)) {
      SE_EXPECT_ERROR(other.link({first}), InvalidArgument, info().id, other.getInfo().id);
    }
  }
}

} // namespace
} // namespace streamexecutor::test
