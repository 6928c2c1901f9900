/// \file
/// A block runs on one core, so an atomic operation on its shared memory can be a plain one.
///
/// It is marked while its address is still known, and replaced only after vectorising, which runs
/// an atomic operation for one lane after another.
#pragma once

#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler {

/// Whether the pointer is surely into the block's shared or private memory.
bool isInScratch(const Value *pointer);

void markScratchAtomics(Function &function);
void lowerScratchAtomics(Function &function);

} // namespace streamexecutor::compiler
