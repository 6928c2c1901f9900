/// \file
/// Tells inline PTX from an empty asm statement, which only keeps the compiler from moving accesses
/// across it.
///
///     asm volatile("" ::: "memory");      fence syncscope("singlethread")
#pragma once

#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler {

bool isInlinePtx(const CallInst &call);
void replaceEmptyAssembly(Function &function);

} // namespace streamexecutor::compiler
