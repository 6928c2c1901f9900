/// \file
/// Turns inline PTX, and Clang's __nvvm builtins, into ordinary IR and primitives.
///
///     asm("{ .reg .pred p;"                       lane = index(Lane)
///         "  shfl.sync.up.b32 %0|p, %1, 1, 0, -1;"    p = lane >= 1
///         "  @p add.s32 %0, %0, %1; }"            y = shuffle(-1, x, p ? lane - 1 : lane)
///         : "=r"(y) : "r"(x));                    y = p ? y + x : y
///
/// Syntax.h parses the text. Each instruction then goes, as an Operation, to its family's function
/// in Families.h. An asm statement that cannot be lowered becomes a call to a refused function,
/// which is an error only if a kernel reaches it.
#pragma once

#include "compiler/Options.h"
#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler {

/// For a module as the front end made it.
llvm::Error lowerAssembly(const Options &options, Module &module);

/// After inlining, does what reaches beyond one function: the carry flag, and `exit`.
void finishAssembly(Function &function, bool isKernel);

} // namespace streamexecutor::compiler
