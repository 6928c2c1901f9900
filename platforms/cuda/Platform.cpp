#include "cuda/runtime/Device.h"

#include <streamexecutor/plugin/Plugin.h>

namespace streamexecutor::cuda {
namespace {

class Platform final : public plugin::Platform {
public:
  using DeviceType = Device;

  std::string getName() override { return "cuda"; }

  Expected<std::uint32_t> initialize() override {
    if (Error error = loadDriver())
      return error;
    int count = 0;
    CUresult result = cu.Init.raw(0);
    if (result == CUDA_SUCCESS)
      result = cu.DeviceGetCount.raw(&count);
    if (result == CUDA_SUCCESS && count == 0)
      result = CUDA_ERROR_NO_DEVICE;
    if (result != CUDA_SUCCESS)
      return fail(ErrorCode::Unavailable, "the NVIDIA driver did not start: {}", describe(result));
    return static_cast<std::uint32_t>(count);
  }

  Expected<std::unique_ptr<plugin::PlatformDevice>> openDevice(std::uint32_t index) override {
    return Device::open(static_cast<int>(index));
  }
};

} // namespace
} // namespace streamexecutor::cuda

SE_EXPORT_PLATFORM(streamexecutor::cuda::Platform)
