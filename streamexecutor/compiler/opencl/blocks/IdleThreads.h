/// \file
/// Ends the loop over a row of threads early, where the later ones have nothing to do.
///
///     for (x = 0; x < size; ++x)          for (x = 0; x < size && x < stride; ++x)
///       if (x < stride) ...                 if (x < stride) ...
///
/// The first thread always has its turn, and so computes the values that all share.
#pragma once

#include "compiler/passes/Ir.h"

#include <llvm/IR/ValueHandle.h>

namespace streamexecutor::compiler::opencl {

/// `counters` are the threads' x in each phase of WholeBlock.h, or null.
void skipIdleThreads(Function &kernel, ArrayRef<WeakVH> counters);

} // namespace streamexecutor::compiler::opencl
