/// \file
/// Finds the constructs of a source that have no form in OpenCL C.
#pragma once

#include "compiler/passes/Refusals.h"

namespace streamexecutor::compiler::opencl {

/// Fails if the module uses a function or variable that it does not define.
llvm::Error checkDefinitions(Module &module);

/// Removes the heap, arrays of variable size and their like.
void refuseConstructs(Function &function, Refusals &refusals);

/// For optimised code: the calls that are left to functions that the device library refuses.
void refuseCalls(Function &function, Refusals &refusals);

/// For a device with no doubles. It must run before LLVM narrows any arithmetic, or whether a
/// source is refused would depend on the optimiser.
void refuseDoubles(Function &function, Refusals &refusals);

} // namespace streamexecutor::compiler::opencl
