/// \file
/// A source's options, as the driver takes them.
#pragma once

#include "opencl/runtime/Context.h"

namespace streamexecutor::opencl {

/// Include folders are left to IncludeFolders.
std::string getDriverOptions(const char *const *options);

/// Directives for the macros that the driver's compiler will define, given `driverOptions`.
std::string getPredefinedMacros(const Context &context, std::string_view driverOptions);

} // namespace streamexecutor::opencl
