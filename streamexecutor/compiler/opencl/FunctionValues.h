/// \file
/// OpenCL has no pointers to functions. So each function whose address is taken gets a number, and
/// a call through a pointer chooses among those of its type.
///
///     r = p(x);       switch (p) { case 16: r = f(x); break; case 32: r = g(x); break; default: r
///     = 0; }
#pragma once

#include "compiler/passes/Ir.h"

#include <streamexecutor/kit/CodeBundle.h>

namespace streamexecutor::compiler::opencl {

/// Also gives each of the bundle's functions its number, as its `value`.
void lowerFunctionValues(Module &module, kit::CodeBundle &bundle);

} // namespace streamexecutor::compiler::opencl
