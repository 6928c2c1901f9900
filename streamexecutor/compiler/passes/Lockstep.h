/// \file
/// Marks the places where it matters how a warp's lanes take turns.
///
///     s[t] = s[t + 1];                    step(); a = s[t + 1]; step(); s[t] = a;
///     while (atomicCAS(lock, 0, 1)) {}    while (atomicCAS(lock, 0, 1)) yield();
///
/// The first, on volatile memory, needs the lanes to move together. The second needs them not to,
/// or the lane that holds the lock would wait for those that spin.
#pragma once

#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler {

/// It must run before anything that may copy an access into both arms of a branch.
void markSteps(Function &function);

/// For optimised code.
void markSpinLoops(Function &function);

} // namespace streamexecutor::compiler
