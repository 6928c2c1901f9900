/// \file
/// Gives a function its own copy of a constant table, for addresses that are known only at run
/// time.
///
///     @tiles = constant [@a, @b]          %tiles = alloca; store [@a, @b], %tiles
#pragma once

#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler {

void copyTables(Function &function, function_ref<bool(const GlobalVariable &)> isCopied);

} // namespace streamexecutor::compiler
