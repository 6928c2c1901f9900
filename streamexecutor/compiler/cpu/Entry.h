/// \file
/// Wraps code in the loops over threads, vectors and blocks, and makes the function that the
/// runtime calls.
#pragma once

#include "compiler/CpuAbi.h"
#include "compiler/Options.h"
#include "compiler/cpu/Target.h"
#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler {

/// Runs the function's whole body `count` times, which is at least once, and gives the counter.
/// `count` is emitted in the function's new first block.
PHINode *wrapInLoop(Function &function, function_ref<Value *(Builder &)> count);

/// Turns one thread's code, which never waits, into a block's.
void wrapInThreadLoops(Function &function, std::optional<BlockShape> block);

/// A Code::run that loads the arguments and runs `body`, which it takes the place of. With
/// Layout::Thread that is one thread's code, and otherwise one block's.
Function *createEntry(Function &body, Layout layout, const Target &target);

} // namespace streamexecutor::compiler
