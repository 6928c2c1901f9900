/// \file
/// The OpenCL API, with owners for its handles and typed forms of its queries.
///
/// Only OpenCL 1.2 is declared, so that nothing newer can become a link-time dependency. The
/// newer functions, in Svm.h, are found at run time.
#pragma once

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <streamexecutor/plugin/PlatformDevice.h>

#include <cstring>
#include <memory>
#include <string>

namespace streamexecutor::opencl {

struct Release {
  void operator()(cl_context handle) const { clReleaseContext(handle); }
  void operator()(cl_command_queue handle) const { clReleaseCommandQueue(handle); }
  void operator()(cl_event handle) const { clReleaseEvent(handle); }
  void operator()(cl_mem handle) const { clReleaseMemObject(handle); }
  void operator()(cl_program handle) const { clReleaseProgram(handle); }
  void operator()(cl_kernel handle) const { clReleaseKernel(handle); }
};

/// One reference to an OpenCL object.
template <typename Handle> using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Release>;

inline Owned<cl_mem> retain(cl_mem handle) {
  clRetainMemObject(handle);
  return Owned<cl_mem>(handle);
}

/// Calls a clGet...Info function with `subject`, its leading arguments. Zero if it fails.
template <typename T, typename Get, typename... Subject> T query(Get get, Subject... subject) {
  T value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): some answers are handles.
  return get(subject..., sizeof(T), &value, nullptr) == CL_SUCCESS ? value : T{};
}

/// The same for text. Empty if it fails.
template <typename Get, typename... Subject> std::string queryText(Get get, Subject... subject) {
  std::size_t size = 0;
  if (get(subject..., 0, nullptr, &size) != CL_SUCCESS)
    return {};
  std::string text(size, '\0');
  if (get(subject..., size, text.data(), nullptr) != CL_SUCCESS)
    return {};
  text.resize(std::strlen(text.c_str()));
  return text;
}

} // namespace streamexecutor::opencl
