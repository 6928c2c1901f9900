/// \file
/// The code formats that a Source can have.
#pragma once

#include <string_view>

namespace streamexecutor::detail {

inline constexpr std::string_view cudaLanguage = "cuda-c++";
inline constexpr std::string_view openCLLanguage = "opencl-c";

} // namespace streamexecutor::detail
