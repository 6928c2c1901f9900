/// \file
/// Puts one thread's code in the form that the vectoriser reads:
///
/// - Control flow is as Structure.h says.
/// - A barrier ends its block, whose successor has no other predecessor.
/// - Copies of small or private memory are loads and stores, and there are no hints.
#pragma once

#include "compiler/passes/Structure.h"

namespace streamexecutor::compiler {

void expandMemoryCalls(Function &function);
void normalize(Function &function, TargetMachine &machine);

} // namespace streamexecutor::compiler
