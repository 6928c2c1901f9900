/// \file
/// Answers __isShared and its kin from what the pointer was made from. Where that cannot be seen,
/// as for a pointer loaded from memory, the call stays, and the back end refuses it.
///
///     __isShared(&tile[i])                1
///     __isGlobal(c ? parameter : tile)    c ? 1 : 0
#pragma once

#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler {

void answerSpaceTests(Function &function, bool isKernel);

/// Whether something holds for the object that a pointer was made from, if that is known.
using OriginTest = function_ref<std::optional<bool>(const Value *object)>;
/// Its outcome as an integer of `type`, or null if it is not known for one of the pointer's
/// choices.
Value *emitOriginTest(Value *pointer, Type *type, OriginTest test);

} // namespace streamexecutor::compiler
