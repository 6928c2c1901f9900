/// \file
/// Finds the branches that lead only some of a block's threads through an arm. Intel's driver runs
/// such an arm under a mask in every vector of threads. If told that it is unlikely, it skips the
/// vectors in which no thread takes it.
///
///     if (threadIdx.x < stride) ...       if (SE_EXPECT(threadIdx.x < stride, 0)) ...
///
/// The condition must come from the thread's place in its block, so that neighbours mostly agree.
/// One that has the block's index is a test of bounds, which most threads pass. Most also pass the
/// test before a loop.
#pragma once

#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler::opencl {

/// For each such branch, the value that its condition has in the threads that skip the arm.
DenseMap<const BranchInst *, bool> findNarrowArms(Function &function);

} // namespace streamexecutor::compiler::opencl
