/// \file
/// Turns a module into standard LLVM IR for nvptx64, for a plugin with a compiler of its own.
///
///     threadIdx.x                     llvm.nvvm.read.ptx.sreg.tid.x()
///     __syncthreads()                 llvm.nvvm.barrier0()
///     assert(c)                       if (!c) __assertfail(...)
///
/// The C library's functions, such as sinf and printf, are left for the plugin to supply.
#pragma once

#include "compiler/Options.h"
#include "compiler/passes/Ir.h"

#include <streamexecutor/kit/CodeBundle.h>

namespace streamexecutor::compiler {

/// Each kernel is then a function that has its symbol's name.
void lowerToStandardIr(Module &module, const kit::CodeBundle &bundle);

llvm::Error runBitcodeBackEnd(const Options &options, Module &module, kit::CodeBundle &bundle);

} // namespace streamexecutor::compiler
