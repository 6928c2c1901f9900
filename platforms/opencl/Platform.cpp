/// \file
/// The OpenCL platform: every device of every installed driver, in the loader's order.
#include "opencl/runtime/Device.h"
#include "opencl/runtime/Drivers.h"

#include <streamexecutor/plugin/Plugin.h>

#include <fmt/format.h>

#include <cstdlib>

namespace streamexecutor::opencl {
namespace {

/// Calls a clGet...IDs function. Having nothing to list is an error to OpenCL, but not here.
template <typename Id, typename Get, typename... Subject>
std::vector<Id> list(Get get, Subject... subject) {
  cl_uint count = 0;
  if (get(subject..., 0, nullptr, &count) != CL_SUCCESS || count == 0)
    return {};
  std::vector<Id> ids(count);
  if (get(subject..., count, ids.data(), nullptr) != CL_SUCCESS)
    return {};
  return ids;
}

/// The Khronos loader splits OCL_ICD_FILENAMES in place, which would leave child processes with
/// only the first driver.
std::vector<cl_platform_id> listDrivers() {
  char *const variable = std::getenv("OCL_ICD_FILENAMES");
  const std::string before = variable ? variable : "";
  auto drivers = list<cl_platform_id>(clGetPlatformIDs);
  if (variable && before != variable)
    before.copy(variable, before.size());
  return drivers;
}

/// Empty if the device can be used.
std::string findObstacle(cl_device_id device) {
  const std::string version = queryText(clGetDeviceInfo, device, CL_DEVICE_VERSION);
  if (version.starts_with("OpenCL 1.0") || version.starts_with("OpenCL 1.1"))
    return fmt::format("has {}, and 1.2 is needed", version);
  return query<cl_bool>(clGetDeviceInfo, device, CL_DEVICE_AVAILABLE) ? "" : "is not available";
}

class Platform final : public plugin::Platform {
public:
  using DeviceType = Device;

  std::string getName() override { return "opencl"; }

  Expected<std::uint32_t> initialize() override {
    const std::vector<std::string> files = listDriverFiles();
    std::string reasons;
    for (const std::string &file : files)
      if (const std::string failure = supplyOwnTbb(file); !failure.empty())
        reasons += fmt::format("; the libtbb of '{}' fails to load: {}", file, failure);
    const auto drivers = listDrivers();
    if (drivers.empty() && files.empty())
      return make_error(ErrorCode::Unavailable, "no OpenCL driver is installed; for one that runs "
                                                "on the CPU, install PoCL (pocl-opencl-icd)");
    devices_.clear();
    for (cl_platform_id driver : drivers) {
      const auto devices = list<cl_device_id>(clGetDeviceIDs, driver, CL_DEVICE_TYPE_ALL);
      if (devices.empty())
        reasons += fmt::format("; '{}' has no device",
                               queryText(clGetPlatformInfo, driver, CL_PLATFORM_NAME));
      for (cl_device_id device : devices) {
        if (const std::string obstacle = findObstacle(device); obstacle.empty())
          devices_.push_back(device);
        else
          reasons += fmt::format("; '{}' {}", queryText(clGetDeviceInfo, device, CL_DEVICE_NAME),
                                 obstacle);
      }
    }
    if (!devices_.empty())
      return static_cast<std::uint32_t>(devices_.size());
    for (const std::string &file : files) {
      if (const std::string failure = findLoadFailure(file); !failure.empty())
        reasons +=
            fmt::format("; the driver '{}' is installed but fails to load: {}", file, failure);
      else if (drivers.empty())
        reasons += fmt::format("; the driver '{}' loads but offers no platform", file);
    }
    return make_error(ErrorCode::Unavailable, "no OpenCL device can be used" + reasons);
  }

  Expected<std::unique_ptr<plugin::PlatformDevice>> openDevice(std::uint32_t index) override {
    auto context = Context::open(devices_.at(index));
    if (!context)
      return context.takeError();
    auto queue = (*context)->createQueue();
    if (!queue)
      return queue.takeError();
    return std::make_unique<Device>(std::move(*context), std::move(*queue));
  }

private:
  std::vector<cl_device_id> devices_;
};

} // namespace
} // namespace streamexecutor::opencl

SE_EXPORT_PLATFORM(streamexecutor::opencl::Platform)
