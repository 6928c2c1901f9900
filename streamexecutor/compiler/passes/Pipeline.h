/// \file
/// Runs LLVM's own passes.
#pragma once

#include "compiler/passes/Ir.h"

namespace llvm {
class TargetMachine;
}

namespace streamexecutor::compiler {

/// For the back ends whose code stays a GPU's. It only guides LLVM's passes.
std::unique_ptr<TargetMachine> createGpuMachine(StringRef architecture = "sm_70",
                                                StringRef features = "");

/// `passes` is spelled as for `opt -passes=`.
void runPasses(TargetMachine &machine, Module &module, StringRef passes);
void runPasses(TargetMachine &machine, Function &function, StringRef passes);

/// Optimises one thread's code. It leaves out jump threading and unswitching, which would keep
/// lanes apart for longer; the widening of loop counters, which would double a vector's size; and
/// the copying of a value into both arms of a branch, which would hide that all lanes share it.
void optimizeThread(TargetMachine &machine, Function &function);

} // namespace streamexecutor::compiler
