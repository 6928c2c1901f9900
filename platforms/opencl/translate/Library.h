/// \file
/// CUDA's built-in types and functions in OpenCL C. A translation gets only those that it uses.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace streamexecutor::opencl::translate {

/// What a name has before it in OpenCL C if the library defines it or OpenCL reserves it.
inline constexpr std::string_view namePrefix = "__se_";

enum class LibraryEntry { None, Function, IntegerType, VectorType };

/// What CUDA source means by `name` if it does not declare it.
LibraryEntry findInLibrary(std::string_view name);

/// The definitions of these CUDA names, and of all that they need.
std::string writeLibrary(const std::set<std::string_view> &names);

} // namespace streamexecutor::opencl::translate
