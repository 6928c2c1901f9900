/// \file
/// The one place where a driver code becomes an Error.
#pragma once

#include <streamexecutor/Error.h>

#include <cuda.h>
#include <fmt/format.h>

namespace streamexecutor::cuda {

/// DeviceFault for the codes that kill the context.
ErrorCode classify(CUresult result);

/// The driver's words and name for a code: "out of memory (CUDA_ERROR_OUT_OF_MEMORY)".
std::string describe(CUresult result);

/// The failure of the driver function `operation`.
[[gnu::cold]] Error toError(CUresult result, std::string_view operation);

template <typename... Arguments>
[[gnu::cold]] Error fail(ErrorCode code, fmt::format_string<Arguments...> format,
                         Arguments &&...arguments) {
  return make_error(code, fmt::format(format, std::forward<Arguments>(arguments)...));
}

} // namespace streamexecutor::cuda
