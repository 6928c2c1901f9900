#include "RawDevice.h"

#include <array>
#include <cstdlib>

namespace streamexecutor::bench {
namespace {

Expected<Device> chooseDevice() {
  if (auto chosen = PlatformManager::getDefaultDevice();
      chosen && chosen->getInfo().platform == "opencl")
    return chosen;
  const auto platform = PlatformManager::getPlatformByName("opencl");
  if (!platform)
    return platform.takeError();
  for (std::size_t i = 0; i < (*platform)->getDeviceCount(); ++i)
    if (auto device = (*platform)->getDevice(i);
        device && device->getInfo().kind == DeviceKind::GPU)
      return device;
  return (*platform)->getDevice(0);
}

cl_device_id findByName(const std::string &wanted) {
  std::array<cl_platform_id, 16> platforms{};
  require(clGetPlatformIDs(platforms.size(), platforms.data(), nullptr));
  for (cl_platform_id platform : platforms) {
    std::array<cl_device_id, 16> ids{};
    if (platform)
      clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, ids.size(), ids.data(), nullptr);
    for (cl_device_id id : ids) {
      std::array<char, 256> name{};
      if (id && clGetDeviceInfo(id, CL_DEVICE_NAME, name.size(), name.data(), nullptr) == 0 &&
          name.data() == wanted)
        return id;
    }
  }
  return nullptr;
}

Expected<RawDevice> open() {
  // Cold compiles must be cold. The drivers read these when they start.
  setenv("POCL_KERNEL_CACHE", "0", 0);
  setenv("CUDA_CACHE_DISABLE", "1", 0);
  const auto device = chooseDevice();
  if (!device)
    return device.takeError();
  RawDevice raw{*device, findByName(device->getName())};
  cl_int status = CL_SUCCESS;
  raw.context = clCreateContext(nullptr, 1, &raw.id, nullptr, nullptr, &status);
  require(status);
  raw.queue = clCreateCommandQueue(raw.context, raw.id, 0, &status);
  require(status);
  return raw;
}

} // namespace

const RawDevice *RawDevice::get(Comparison &comparison) {
  static const Expected<RawDevice> raw = open();
  if (raw)
    return &*raw;
  comparison.skip(raw.takeError().getMessage());
  return nullptr;
}

cl_program RawDevice::build(const std::string &text) const {
  const char *start = text.c_str();
  cl_program program = clCreateProgramWithSource(context, 1, &start, nullptr, nullptr);
  require(clBuildProgram(program, 1, &id, "", nullptr, nullptr));
  return program;
}

void require(cl_int status) {
  if (status != CL_SUCCESS)
    dieIfError(make_error("a raw OpenCL call failed with " + std::to_string(status)));
}

} // namespace streamexecutor::bench
