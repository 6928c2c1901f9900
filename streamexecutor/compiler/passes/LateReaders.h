/// \file
/// Adds a barrier that many block reductions lack:
///
///     __syncthreads();
///     float most = partial[0];        <- one is added after this
///     float sum = sumOfWarp(...);
///     partial[warp] = sum;
///
/// It is a race, but a GPU's warps all leave the barrier at once and have read long before one
/// writes. On a CPU the first warp would run on to its write before the second has read.
#pragma once

#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler {

/// For optimised code.
void waitForLateReaders(Function &kernel);

} // namespace streamexecutor::compiler
