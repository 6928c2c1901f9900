// Tensors in CUDA's managed memory, on a stand-in for a driver with two GPUs.
#include "cuda/OldDriver.h"
#include "support/Assertions.h"

#include <streamexecutor/Array.h>
#include <streamexecutor/interop/DLPack.h>

namespace streamexecutor::test {
namespace {

using namespace interop::dlpack;

class ManagedTensors : public testing::Test {
protected:
  /// A call to the stand-in keeps it linked, so the plugin finds it loaded already.
  void SetUp() override { takeOldDriverLog(); }

  static Stream createStream(int gpu) {
    return take(take(PlatformManager::getDevice("cuda:" + std::to_string(gpu))).createStream());
  }

  /// An import reads its tensor again when it is released, perhaps after the test.
  static DLManagedTensor *makeTensor(CUdeviceptr address, DLDevice device) {
    static std::int64_t size = 8;
    return new DLManagedTensor{
        {reinterpret_cast<void *>(address), device, 1, {kDLInt, 32, 1}, &size, nullptr, 0},
        nullptr,
        [](DLManagedTensor *self) { delete self; }};
  }
};

TEST_F(ManagedTensors, AreImportedOnAnyGpuAndExportedAsThatGpus) {
  for (const int gpu : {0, 1}) {
    const DeviceArray<int> array =
        take(importArray<int>(createStream(gpu), makeTensor(managedMemory, {kDLCUDAManaged, 0})));
    DLManagedTensor *const exported = take(exportArray(array));
    EXPECT_EQ(reinterpret_cast<CUdeviceptr>(exported->dl_tensor.data), managedMemory);
    EXPECT_EQ(exported->dl_tensor.device.device_type, kDLCUDA);
    EXPECT_EQ(exported->dl_tensor.device.device_id, gpu);
    exported->deleter(exported);
  }
}

TEST_F(ManagedTensors, MemoryOfAnotherGpuIsRefusedEvenIfItIsCalledManaged) {
  const std::unique_ptr<DLManagedTensor> tensor(makeTensor(foreignMemory, {kDLCUDA, 0}));
  SE_EXPECT_ERROR(importArray<int>(createStream(1), tensor.get()), InvalidArgument, "CUDA device 0",
                  "cuda:1");
  tensor->dl_tensor.device.device_type = kDLCUDAManaged;
  SE_EXPECT_ERROR(importArray<int>(createStream(1), tensor.get()), InvalidArgument,
                  "CUDA device 0, not 1");
}

} // namespace
} // namespace streamexecutor::test
