/// \file
/// Some asm statements use an input's register for scratch. That breaks the rules, but works under
/// nvcc wherever the input has become a constant. Here each such input gets a register of its own.
///
///     asm("and.b32 %1, %0, 15; ..." : "+r"(x) : "r"(i))
///
///     asm volatile("mov.b32 %0, %1;" : "=r"(copy) : "r"(i))
///     asm("and.b32 %1, %0, 15; ..." : "+r"(x) : "r"(copy))
#pragma once

#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler {

void copyOverwrittenInputs(Function &function);

} // namespace streamexecutor::compiler
