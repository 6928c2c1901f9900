/// \file
/// One OpenCL device, its context, and what sets its driver apart.
#pragma once

#include "opencl/runtime/Status.h"
#include "opencl/runtime/Svm.h"
#include "opencl/runtime/Workarounds.h"

#include <atomic>
#include <mutex>
#include <optional>

namespace streamexecutor::opencl {

inline constexpr std::size_t warpSize = 32;

class Context {
public:
  /// Reads SE_OPENCL_MEMORY.
  static Expected<std::unique_ptr<Context>> open(cl_device_id device);

  template <typename T> T get(cl_device_info name) const {
    return query<T>(clGetDeviceInfo, device, name);
  }
  std::string getText(cl_device_info name) const {
    return queryText(clGetDeviceInfo, device, name);
  }

  Expected<Owned<cl_command_queue>> createQueue(cl_command_queue_properties properties = 0) const {
    return create("clCreateCommandQueue", clCreateCommandQueue, handle.get(), device, properties);
  }

  /// Hold the result around every use of the driver. It locks only one that is not thread-safe.
  [[nodiscard]] std::unique_lock<std::recursive_mutex> lockDriver() const {
    if (workarounds.isNotThreadSafe) [[unlikely]]
      return std::unique_lock(driverMutex_);
    return {};
  }

  cl_device_id device = nullptr;
  Owned<cl_context> handle;
  std::optional<SvmApi> svm;     ///< Empty if memory is made of buffers.
  std::size_t baseAlignment = 0; ///< In bytes, of an allocation and of a sub-buffer's origin.
  std::uint32_t kind = SE_DEVICE_OTHER;
  bool discrete = false; ///< A GPU with memory of its own.
  /// A kernel can ask for sub-groups that are CUDA's warps, in a block whose rows hold whole ones.
  bool hasWarps = false;
  Workarounds workarounds;
  mutable std::atomic<bool> isAnyHeld = false;   ///< From a holdStream until endHolds.
  mutable std::atomic<std::size_t> svmBytes = 0; ///< Allocated and not yet freed.

private:
  mutable std::recursive_mutex driverMutex_;
};

} // namespace streamexecutor::opencl
