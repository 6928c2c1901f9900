/// \file
/// One OpenCL device, both through the library and through raw calls in a context of its own.
#pragma once

#include "support/Comparison.h"

#include <streamexecutor/StreamExecutor.h>

#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

namespace streamexecutor::bench {

/// Lives until the process ends.
struct RawDevice {
  /// SE_DEVICE if that is an OpenCL device, and otherwise the first OpenCL GPU or the first OpenCL
  /// device. Skips the comparison and returns null if there is none.
  static const RawDevice *get(Comparison &comparison);

  /// The caller releases it.
  cl_program build(const std::string &text) const;

  Device device;
  cl_device_id id = nullptr;
  cl_context context = nullptr;
  cl_command_queue queue = nullptr;
};

/// Ends the program if `status` is a failure.
void require(cl_int status);

} // namespace streamexecutor::bench
