/// \file
/// Clang's __nvvm builtins are calls to llvm.nvvm intrinsics, most of which are named after the
/// instruction that they stand for. This spells each as that instruction.
///
///     llvm.nvvm.add.rz.ftz.f(a, b)        asm("add.rz.ftz.f32 $0, $1, $2;", a, b)
#pragma once

#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler::assembly {

void spellBuiltinsAsAssembly(Function &function);

} // namespace streamexecutor::compiler::assembly
