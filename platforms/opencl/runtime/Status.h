/// \file
/// The one place where an OpenCL status becomes an Error.
#pragma once

#include "opencl/runtime/Api.h"

#include <string_view>

namespace streamexecutor::opencl {

/// The failure of `call`, such as "clCreateBuffer".
[[gnu::cold]] Error makeError(cl_int status, std::string_view call);

/// The failure of work that had been queued successfully.
[[gnu::cold]] Error makeFault(cl_int status);

inline Error check(cl_int status, std::string_view call) {
  return status == CL_SUCCESS ? Error::success() : makeError(status, call);
}

/// Calls a clCreate... function, whose last parameter receives the status, and owns the result.
template <typename Create, typename... Arguments>
auto create(std::string_view call, Create function, Arguments... arguments)
    -> Expected<Owned<decltype(function(arguments..., nullptr))>> {
  cl_int status = CL_SUCCESS;
  const auto handle = function(arguments..., &status);
  if (status != CL_SUCCESS)
    return makeError(status, call);
  return Owned<std::remove_const_t<decltype(handle)>>(handle);
}

} // namespace streamexecutor::opencl
