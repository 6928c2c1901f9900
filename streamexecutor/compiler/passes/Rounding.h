/// \file
/// Settles once which products are fused with a sum, and then forbids any further change to
/// floating-point results. Every form of a kernel that is made afterwards gives the same bits.
///
///     a * b + c               fma(a, b, c)
///     __fmul_rn(a, b) + c     stays
#pragma once

#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler {

void settleRounding(Function &function, bool hasFma);

} // namespace streamexecutor::compiler
