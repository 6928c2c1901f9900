/// \file
/// Puts a kernel's control flow in the form that Frontiers.h reads:
///
/// - Branches have one or two targets, and there is one return, in the last block.
/// - A loop has one entry and one latch, and its values leave it through phis.
#pragma once

#include "compiler/passes/Pipeline.h"

namespace streamexecutor::compiler {

void structure(TargetMachine &machine, Function &kernel);

/// The barrier that ends a block, or null.
const CallInst *getBarrier(const BasicBlock &block);

} // namespace streamexecutor::compiler
