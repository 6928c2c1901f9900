// The plugin on the oldest driver that it supports. The stand-in is linked, so the plugin finds it
// loaded already.
#include "OldDriver.h"
#include "Kernels.cu.h"
#include "support/Assertions.h"

#include <streamexecutor/StreamExecutor.h>

namespace streamexecutor::test {
namespace {

using AddOne = Kernel<GlobalDeviceMemory<int>>;

class CudaOldDriver : public testing::Test {
protected:
  void SetUp() override {
    if (kernels::Kernels_cu.empty())
      GTEST_SKIP() << "nvcc is not installed";
    takeOldDriverLog();
  }

  Expected<AddOne> load(const char *name) const {
    return device.createKernel<AddOne>(
        MultiKernelLoaderSpec().addCUDAFatbinInMemory(name, kernels::Kernels_cu));
  }

  const Device device = take(PlatformManager::getDevice("cuda"));
  Stream stream = take(device.createStream());
  const GlobalDeviceMemory<int> memory = take(device.allocateDeviceMemory<int>(8));
  const CUdeviceptr address = reinterpret_cast<CUdeviceptr>(take(memory.getDevicePointer()));
};

TEST_F(CudaOldDriver, ParametersHaveTheOldLimit) {
  EXPECT_EQ(device.getInfo().maxParameterBytes, 4096u);
}

TEST_F(CudaOldDriver, ABinarysKernelIsFoundOnlyByItsSymbol) {
  SE_EXPECT_OK(load("_Z6addOnePi"));
  SE_EXPECT_ERROR(load("addOne"), NotFound, "addOne", "mangled", "12.4");
}

TEST_F(CudaOldDriver, ALaunchThatNeedsTheContextIsQueuedOnceAndRestoresTheCallers) {
  const AddOne kernel = take(load("_Z6addOnePi"));
  stream.thenLaunch(1, 1, kernel, memory).thenLaunch(1, 1, kernel, memory.asSlice().slice(3));
  SE_EXPECT_OK(stream.blockHostUntilDone());
  const OldDriverLog log = takeOldDriverLog();
  EXPECT_EQ(log.launchedOn, (std::vector<CUdeviceptr>{address, address + 3 * sizeof(int)}));
  EXPECT_LE(log.refusedLaunches, 1);
  EXPECT_EQ(getOldDriverContext(), nullptr);
}

TEST_F(CudaOldDriver, AGraphIsReplayedStepByStep) {
  EXPECT_FALSE(device.getInfo().has(Capability::NativeGraphs));
  const AddOne kernel = take(load("_Z6addOnePi"));
  const Graph graph =
      take(device.createGraph([&](Stream &s) { s.thenLaunch(1, 1, kernel, memory); }));
  SE_EXPECT_OK(stream.thenLaunchGraph(graph).thenLaunchGraph(graph).blockHostUntilDone());
  EXPECT_EQ(takeOldDriverLog().launchedOn, (std::vector{address, address}));
}

} // namespace
} // namespace streamexecutor::test
