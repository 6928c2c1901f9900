/// \file
/// Instructions with no effects. A regular result is computed in scalars, and any other as a
/// vector.
#pragma once

#include "compiler/vector/WarpBuilder.h"

namespace streamexecutor::compiler {

void emitArithmetic(WarpBuilder &warp, Instruction &instruction);

/// The result in every lane, whatever its pattern.
Value *emitWidened(WarpBuilder &warp, Instruction &instruction);

} // namespace streamexecutor::compiler
