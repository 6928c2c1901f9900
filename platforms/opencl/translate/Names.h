/// \file
/// Keeps the user's names apart from OpenCL's.
#pragma once

#include <string>
#include <string_view>

namespace streamexecutor::opencl::translate {

/// What the opaque stand-in for a struct parameter has before the struct's name.
inline constexpr std::string_view standInPrefix = "__se_bytes_";
/// What a built-in type has before its name where it may alias the others.
inline constexpr std::string_view aliasingPrefix = "__se_aliasing_";

/// An identifier's spelling in OpenCL C, whatever it names.
std::string translateName(std::string_view name);

} // namespace streamexecutor::opencl::translate
