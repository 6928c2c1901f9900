/// \file
/// Turns threadIdx, blockIdx, blockDim and gridDim from variables into primitives. Each function
/// gets a local copy, so that references to them work. It runs after inlining.
///
///     load @threadIdx         %copy = {index(0), index(1), index(2)}; load %copy
#pragma once

#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler {

void lowerThreadIndices(Function &function);

} // namespace streamexecutor::compiler
