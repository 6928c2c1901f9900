/// \file
/// Runs scalar code for one active lane after another, for what has no vector form.
#pragma once

#include "compiler/vector/WarpBuilder.h"

namespace streamexecutor::compiler {

/// `operands` are vectors, or scalars that all lanes share. `body` gets them for one lane and gives
/// a value of type `result`. Those are returned as a vector, or null if that is void.
Value *forEachLane(WarpBuilder &warp, ArrayRef<Value *> operands, Type *result,
                   function_ref<Value *(ArrayRef<Value *>)> body);

/// The same for an instruction of the thread's code.
Value *emitForEachLane(WarpBuilder &warp, Instruction &instruction);

/// A copy of it with these operands, and without what is true only of one thread's code.
Instruction *emitCopy(Builder &ir, const Instruction &instruction, ArrayRef<Value *> operands);

} // namespace streamexecutor::compiler
