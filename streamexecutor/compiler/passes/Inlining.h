/// \file
/// Inlines device functions into their kernels, since only inlined code is vectorised.
///
/// What stays a call: recursion, a call through a pointer, and a large function with many callers,
/// unless it has a barrier or warp operation.
#pragma once

#include "compiler/passes/Ir.h"
#include "compiler/passes/Pipeline.h"

namespace streamexecutor::compiler {

/// Marks a function that is inlined however large it is.
inline constexpr StringRef mustInlineAttribute = "se-must-inline";

void inlineFunctions(TargetMachine &machine, Module &module);

/// Sets `waitsAttribute` on the functions and calls that need it. The others lose `convergent`,
/// which Clang puts on everything.
void markWaitingCalls(Module &module);

} // namespace streamexecutor::compiler
