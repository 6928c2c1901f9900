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

} // namespace streamexecutor::compiler
