/// \file
/// Leaves only instructions that have a form in OpenCL C. Each step is in the file of its name.
/// Nothing may run LLVM's instcombine afterwards, since that would undo them.
#pragma once

#include "compiler/passes/Pipeline.h"

namespace streamexecutor::compiler::opencl {

void legalize(TargetMachine &machine, Function &function, bool fastMath);

/// The last step before the text. It tidies up, and turns constant expressions into instructions.
/// `joinsAccesses` makes vectors of neighbouring accesses whose alignment allows it, which a driver
/// could no longer see. Those keep it from vectorising a loop over threads, though.
void finishForWriting(TargetMachine &machine, Function &function, bool joinsAccesses);

/// Intrinsics.cpp: `smax(a, b)` becomes `a > b ? a : b`, and hints are dropped.
void expandIntrinsics(Function &function);

/// Copies.cpp: memcpy, memmove and memset become loads and stores, in a loop if there are many.
void expandCopies(Function &function);

/// Atomics.cpp: an update that OpenCL lacks becomes a loop round a compare-and-swap of a word.
void expandAtomics(Function &function);

/// Aggregates.cpp: a value that is a struct or an array becomes one for each member.
void splitAggregates(Function &function);

/// Indices.cpp: an index into shared memory becomes a sum of signed terms.
void signIndices(Function &function);

/// Accesses.cpp: every load and store becomes aligned ones of 1, 2, 4 or 8 bytes, of numbers.
void splitAccesses(Function &function);
/// The same file: an access to a vector becomes one for each element. `keepsWhole` spares the
/// vectors that OpenCL has.
void splitVectorAccesses(Function &function, bool keepsWhole);

} // namespace streamexecutor::compiler::opencl
