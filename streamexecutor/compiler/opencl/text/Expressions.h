/// \file
/// Spells the instructions that only compute a value.
///
///     %c = add nsw i32 %a, %b         (uint)((int)a + (int)b)
///     %c = fcmp ult float %a, %b      !(a >= b)
#pragma once

#include "compiler/opencl/text/Operands.h"
#include "compiler/passes/Primitives.h"

namespace streamexecutor::compiler::opencl {

std::string spellIndexCall(Index index);

/// Empty if OpenCL has no form of it.
std::string spellExpression(const Instruction &instruction, const Operands &operands);

} // namespace streamexecutor::compiler::opencl
