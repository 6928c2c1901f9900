/// \file
/// Makes conversions between float and half cheap. The device library has them in plain integer
/// code, which serves where there is nothing better.
#pragma once

#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler {

/// Gives the library's two conversions LLVM's own as their bodies, for a machine that has
/// instructions for those. They work on integers, so no later pass meets the type `half`.
void useHalfInstructions(Module &module);

/// A GPU widens every NaN to the same one, so the library does. Arithmetic does not keep a NaN's
/// bits, so it may have the value from before that step:
///
///     y = isnan(x) ? NaN : x       y = isnan(x) ? NaN : x
///     z = y * 2               =>   z = x * 2
void skipUnseenNanFixes(Function &function);

} // namespace streamexecutor::compiler
