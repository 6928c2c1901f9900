/// \file
/// Turns the C subset of CUDA C++ into OpenCL C 1.2, keeping CUDA's sizes and layouts.
#pragma once

#include <streamexecutor/Error.h>
#include <streamexecutor/plugin/Abi.h>

namespace streamexecutor::opencl {

/// The last parameter of a translated kernel that uses `extern __shared__`: a __local pointer.
inline constexpr std::string_view dynamicSharedParameter = "se_dynamic_shared";

/// A whole OpenCL C text, with the user's macros expanded and #line directives to the user's lines.
/// SE_FUNCTION_TYPE(...) and SE_CALL(...) remain, with their arguments translated. Reads the
/// source's text, name and -D options. Fails with Unsupported, naming the construct and its line,
/// if OpenCL cannot run it, and with CompileFailed if it is malformed.
Expected<std::string> translateCuda(const SeSource &source);

/// How a kernel, function, type or field path of the CUDA source is spelled after the end of its
/// translation. Names that OpenCL reserves, such as `dot` and `float3`, differ.
std::string translateNames(std::string_view cuda);

/// The reverse, for a name, a parameter's type or a whole build log.
std::string restoreNames(std::string_view translated);

/// Changes whenever the same source could be translated differently.
std::string getTranslatorIdentity();

} // namespace streamexecutor::opencl
