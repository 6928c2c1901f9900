/// \file
/// Turns a module for nvptx64 into one for the CPU. The two lay out structs alike, so what changes
/// is the triple, and that variables lose their address spaces.
#pragma once

#include "compiler/cpu/Target.h"
#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler {

/// Refuses the calls that a CPU's libraries would misread.
llvm::Error checkRunsOnCpu(Module &module);

/// For optimised code: fails if a call is left to a function that the device library refuses.
llvm::Error checkForRefusedCalls(Module &module);

void retarget(Module &module, const Target &target);

} // namespace streamexecutor::compiler
