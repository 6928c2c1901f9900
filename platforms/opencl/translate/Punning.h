/// \file
/// CUDA's compiler lets code read memory through a pointer of another type, and kernels count on
/// that. OpenCL's assume that it never happens, and have no option to say otherwise. So in a source
/// that casts pointers, every type gets the attribute `may_alias`.
#pragma once

#include "opencl/translate/Output.h"

namespace streamexecutor::opencl::translate {

/// A macro for the attribute, or for nothing. Each struct and each type of the library has it.
inline constexpr std::string_view mayAliasMacro = "__SE_MAY_ALIAS";

/// Gives the text that must come first. If `puns`, it replaces the built-in types of `output`.
std::string allowPunning(Output &output, bool puns);

} // namespace streamexecutor::opencl::translate
