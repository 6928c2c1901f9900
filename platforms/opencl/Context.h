/// \file
/// One OpenCL device, its context, and what sets its driver apart.
#pragma once

#include "Status.h"
#include "Svm.h"

#include <atomic>
#include <mutex>

namespace streamexecutor::opencl {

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

  /// Hold the result around every use of the driver. It locks only if the driver is `serial`.
  [[nodiscard]] std::unique_lock<std::recursive_mutex> takeTurn() const {
    if (serial) [[unlikely]]
      return std::unique_lock(turn_);
    return {};
  }

  cl_device_id device = nullptr;
  Owned<cl_context> handle;
  std::optional<SvmApi> svm;     ///< Empty if memory is made of buffers.
  std::size_t baseAlignment = 0; ///< In bytes, of an allocation and of a sub-buffer's origin.
  std::uint32_t kind = SE_DEVICE_OTHER;
  bool discrete = false;          ///< A GPU with memory of its own.
  bool nvidia = false;            ///< NVIDIA's own driver.
  bool watchesGridWidths = false; ///< See GridWidths.h.
  bool needsFlush = true; ///< NVIDIA's driver and PoCL's CPU devices start work by themselves.
  /// The driver (Oclgrind) is not thread-safe, and runs commands inside the call that flushes or
  /// waits for them. Such a call spins for as long as a user event holds them back.
  bool serial = false;
  mutable std::atomic<std::uint32_t> holds = 0;  ///< Those not yet released, on any stream.
  mutable std::atomic<std::size_t> svmBytes = 0; ///< Allocated and not yet freed.

private:
  mutable std::recursive_mutex turn_;
};

} // namespace streamexecutor::opencl
