/// \file
/// Makes what a kernel's parameters promise true for a whole block of threads.
///
/// A struct that is passed by value becomes a pointer to the launch's one copy, and each thread
/// copies it again. LLVM removes that second copy unless the thread writes to it.
#pragma once

#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler {

void copyStructParameters(Function &kernel);

/// LLVM takes it that no call changes what a __restrict__ pointer reaches. At a barrier, the
/// block's other threads do.
void dropRestrictAroundWaits(Module &module);

/// Whether this is such a pointer to a struct, which unlike others is not the argument's value.
bool isPassedByAddress(const Argument &parameter);

} // namespace streamexecutor::compiler
