/// \file
/// Takes the C library's math from libclc, which is LLVM's implementation of OpenCL's.
///
///     sinf(x)                 _Z3sinf(x)
///     llvm.pow.f64(x, y)      _Z3powdd(x, y)
#pragma once

#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler {

/// Gives a body to each such function that the module only declares.
void useLibclc(Module &module);

/// Whether libclc must then be linked in.
bool callsLibclc(const Module &module);

} // namespace streamexecutor::compiler
