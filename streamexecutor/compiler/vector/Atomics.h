/// \file
/// Atomic operations. Lanes that all update one integer make a single update between them, and
/// otherwise each makes its own in turn.
///
///     atomicAdd(&count, 1)        old = atomicAdd(&count, active lanes); old + active lanes below
#pragma once

#include "compiler/vector/WarpBuilder.h"

namespace streamexecutor::compiler {

void emitAtomic(WarpBuilder &warp, AtomicRMWInst &update);

} // namespace streamexecutor::compiler
