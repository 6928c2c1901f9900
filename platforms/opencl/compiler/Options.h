/// \file
/// A source's options, as the driver takes them.
#pragma once

#include "opencl/runtime/Context.h"

namespace streamexecutor::opencl {

/// For CUDA source, nvcc's common options are translated or dropped. An option that is not known
/// goes to the driver, which refuses it unless it is its own. Include folders are left to
/// IncludeFolders.
std::string getDriverOptions(const Context &context, const char *const *options, bool isCuda);

/// Directives for the macros that the driver's compiler will define, given `driverOptions`.
std::string getPredefinedMacros(const Context &context, std::string_view driverOptions);

} // namespace streamexecutor::opencl
