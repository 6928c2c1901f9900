/// \file
/// Settles once which products are fused with a sum, and then forbids any further change to
/// floating-point results. Every form of a kernel that is made afterwards gives the same bits.
///
///     a * b + c               fma(a, b, c)
///     __fmul_rn(a, b) + c     stays
#pragma once

#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler {

/// `fused` is the intrinsic for a product and its sum, or not_intrinsic to keep them apart.
void settleRounding(Function &function, Intrinsic::ID fused);

/// Whether it is what the device library puts around a value that must not be fused.
bool keepsRounding(const Value *value);

} // namespace streamexecutor::compiler
