/// \file
/// Runs LLVM's own passes.
#pragma once

#include "compiler/passes/Ir.h"

namespace llvm {
class TargetMachine;
}

namespace streamexecutor::compiler {

/// `passes` is spelled as for `opt -passes=`.
void runPasses(TargetMachine &machine, Module &module, StringRef passes);
void runPasses(TargetMachine &machine, Function &function, StringRef passes);

/// Optimises one thread's code. It leaves out jump threading and unswitching, which would keep
/// lanes apart for longer, and the widening of loop counters, which would double a vector's size.
void optimizeThread(TargetMachine &machine, Function &function);

} // namespace streamexecutor::compiler
