/// \file
/// Gives a GPU's result to integer operations that C++ leaves undefined, and that a CPU would trap
/// on or answer differently. It must run before anything that optimises.
///
///     x / y         y == 0 ? -1 : y == -1 ? -x : x / y
///     x << n        n < 32 ? x << n : 0
///     (int)f        f clamped to the range of int; NaN gives 0
#pragma once

#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler {

void defineGpuArithmetic(Function &function);

/// Converts a real to an integer as a GPU does.
Value *emitGpuConversion(Builder &ir, Value *x, Type *integer, bool isSigned);

} // namespace streamexecutor::compiler
