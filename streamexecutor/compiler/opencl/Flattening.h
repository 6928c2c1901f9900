/// \file
/// Inlines every function that touches a pointer, a variable or another thread. Only then can the
/// address space of each pointer be seen. A function from numbers to a number may stay a call.
#pragma once

#include "compiler/passes/Pipeline.h"
#include "compiler/passes/Refusals.h"

namespace streamexecutor::compiler::opencl {

/// For a module with no calls through pointers. Recursion is refused unless it can be a loop.
void flattenCalls(TargetMachine &machine, Module &module, Refusals &refusals);

} // namespace streamexecutor::compiler::opencl
