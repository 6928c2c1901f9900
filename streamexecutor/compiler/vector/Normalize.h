/// \file
/// Puts one thread's code in the form that the vectoriser reads:
///
/// - Branches have one or two targets, and there is one return, in the last block.
/// - A loop has one entry and one latch, and its values leave it through phis.
/// - A barrier ends its block, whose successor has no other predecessor.
/// - Copies of small or private memory are loads and stores, and there are no hints.
#pragma once

#include "compiler/passes/Pipeline.h"

namespace streamexecutor::compiler {

void expandMemoryCalls(Function &function);
void normalize(Function &function, TargetMachine &machine);

/// The barrier that ends a block of normalised code, or null.
const CallInst *getBarrier(const BasicBlock &block);

} // namespace streamexecutor::compiler
