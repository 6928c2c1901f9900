/// \file
/// Makes a shared object with LLD, against the libraries that this process has loaded: the C and
/// math libraries, SLEEF and GCC's helpers.
#pragma once

#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler {

llvm::Expected<std::string> linkSharedObject(StringRef object);

} // namespace streamexecutor::compiler
