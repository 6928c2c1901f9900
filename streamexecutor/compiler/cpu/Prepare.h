/// \file
/// All that is done once for a module, before any form of a kernel is made.
#pragma once

#include "compiler/Options.h"
#include "compiler/cpu/Target.h"
#include "compiler/passes/Ir.h"
#include <streamexecutor/kit/CodeBundle.h>

namespace streamexecutor::compiler {

/// Gives the kernels, each named by its symbol, with their code inlined and optimised for one
/// thread. All other functions are finished. Each kernel's static shared bytes go in its `flags`.
llvm::Expected<SmallVector<Function *>> prepareModule(const Options &options, Module &module,
                                                      const Target &target,
                                                      kit::CodeBundle &bundle);

} // namespace streamexecutor::compiler
