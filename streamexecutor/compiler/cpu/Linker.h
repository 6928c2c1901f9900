/// \file
/// Makes a shared object with LLD, against the libraries that this process has loaded: the C and
/// math libraries, SLEEF and GCC's helpers.
#pragma once

#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler {

/// If it is for other machines, it does not name the folder of SLEEF.
llvm::Expected<std::string> linkSharedObject(StringRef object, bool isForOtherMachines);

} // namespace streamexecutor::compiler
