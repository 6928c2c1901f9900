/// \file
/// With no CUDA toolkit, a source is read with our device library. This ties that to a GPU.
///
///     __se_barrier(line, 0)           llvm.nvvm.barrier0()
///     fence seq_cst                   llvm.nvvm.membar.sys()
///     __expf(x)                       llvm.nvvm.ex2.approx.f(x * log2(e))
///     sinf(x)                         libclc's sin(x)
#pragma once

#include "compiler/passes/Ir.h"

#include <streamexecutor/kit/CodeBundle.h>

namespace streamexecutor::compiler {

/// It refuses what the library has only for the host, or not at all.
llvm::Error lowerOwnLibrary(Module &module, const kit::CodeBundle &bundle);

} // namespace streamexecutor::compiler
