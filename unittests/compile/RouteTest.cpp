// CUDA source on plugins that do not list it. See FakePlatform.cpp.
#include "FakeDevice.h"

namespace streamexecutor::test {
namespace {

class CudaRoutes : public testing::Test {
protected:
  using Fill = Kernel<GlobalDeviceMemory<float>, float>;

  void SetUp() override {
    const Error error = getFakeDevice(2).compile(Source::cuda("")).takeError();
    if (error.getCode() == ErrorCode::Unavailable)
      GTEST_SKIP() << error.getMessage();
  }

  static void expectSignature(const Module &module) {
    SE_EXPECT_OK(module.getKernel<Fill>("fill<float>"));
    SE_EXPECT_ERROR((module.getKernel<Kernel<GlobalDeviceMemory<float>, int>>("fill<float>")),
                    SignatureMismatch, "parameter 2", "float");
    SE_EXPECT_ERROR(module.getKernel<Fill>("absent"), NotFound, "fill<float>");
  }

  const Source fill =
      Source::cuda("template <class T> __global__ void fill(T *x, T v) { x[threadIdx.x] = v; }")
          .exportKernel("fill<float>");
};

TEST_F(CudaRoutes, BitcodeComesWithItsSignatures) {
  const Module module = take(getFakeDevice(3).compile(fill));
  expectSignature(module);
  EXPECT_EQ(getValue(take(module.getKernel<Fill>("fill<float>"))), 0U);
}

TEST_F(CudaRoutes, BitcodeGoesThroughThePluginsCompilerInOneCachedStep) {
  const Device device = getFakeDevice(2);
  const DeviceStats before = device.getStats();
  for (int round = 0; round < 2; ++round)
    EXPECT_EQ(getValue(take(take(device.compile(fill)).getKernel<Fill>("fill<float>"))), 1U);
  EXPECT_EQ(device.getStats().compilations, before.compilations + 1);
  EXPECT_EQ(device.getStats().cacheHits, before.cacheHits + 1);
}

TEST_F(CudaRoutes, ObjectsAreLinkedForAPluginWithNoLinker) {
  for (const Device &device : {getFakeDevice(3), getFakeDevice(4)}) {
    const Object user = take(device.compileObject(Source::cuda(
        "__device__ float f(float); __global__ void k(float *x, float v) { *x = f(v); }")));
    const Object f =
        take(device.compileObject(Source::cuda("__device__ float f(float v) { return -v; }")));
    SE_EXPECT_OK(take(device.link({user, f})).getKernel<Fill>("k"));
  }
}

TEST_F(CudaRoutes, APluginThatOnlyLoadsOpenCLGetsText) {
  const Device device = getFakeDevice(4);
  EXPECT_EQ(device.getInfo().formats, (std::vector<std::string>{"opencl-c", "cuda-c++"}));
  expectSignature(take(device.compile(fill)));
  SE_EXPECT_ERROR(device.compile(Source::openCL("kernel void k() {}")), Unsupported,
                  "only for CUDA source");
}

TEST_F(CudaRoutes, ADeviceWithoutDoublesRefusesThem) {
  SE_EXPECT_ERROR(getFakeDevice(4).compile(
                      Source::cuda("\n__global__ void k(float *x) { *x *= 0.1; }", "k.cu")),
                  Unsupported, "k.cu:2", "double");
}

} // namespace
} // namespace streamexecutor::test
