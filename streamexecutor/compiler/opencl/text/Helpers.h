/// \file
/// The OpenCL C in device/opencl, which generated code calls.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace streamexecutor::compiler::opencl {

/// The files that `code` needs, to go before it. A driver's time grows with the text.
std::string selectHelpers(llvm::StringRef code, bool hasDoubles);

} // namespace streamexecutor::compiler::opencl
