/// \file
/// Shuffles, votes and matches, among the active lanes that their masks name.
#pragma once

#include "compiler/vector/WarpBuilder.h"

namespace streamexecutor::compiler {

void emitWarpOperation(WarpBuilder &warp, CallInst &operation);

} // namespace streamexecutor::compiler
