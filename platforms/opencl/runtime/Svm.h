/// \file
/// Coarse-grained shared virtual memory, from OpenCL 2.0.
#pragma once

#include "opencl/runtime/Api.h"

namespace streamexecutor::opencl {

/// The loader's entry points, which an OpenCL 1.2 loader does not have.
struct SvmApi {
  static constexpr cl_uint execInfoPointers = 0x11B6; ///< CL_KERNEL_EXEC_INFO_SVM_PTRS

  void *(*allocate)(cl_context, cl_bitfield flags, std::size_t bytes, cl_uint alignment);
  void (*free)(cl_context, void *);
  cl_int (*copy)(cl_command_queue, cl_bool blocking, void *destination, const void *source,
                 std::size_t bytes, cl_uint, const cl_event *, cl_event *);
  cl_int (*fill)(cl_command_queue, void *destination, const void *pattern, std::size_t patternBytes,
                 std::size_t bytes, cl_uint, const cl_event *, cl_event *);
  cl_int (*setArgument)(cl_kernel, cl_uint index, const void *pointer);
  cl_int (*setExecInfo)(cl_kernel, cl_uint name, std::size_t bytes, const void *value);
};

} // namespace streamexecutor::opencl
