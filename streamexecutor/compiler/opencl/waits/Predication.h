/// \file
/// Has every thread come to every wait, though only some may take part in it.
///
///     if (t < 32) {                   active = t < 32;
///       a = f();                      if (active) a = f();
///       b = shuffle(a);               b = shuffle(active, a);
///       g(b);                         if (active) g(b);
///     }
///
/// Each thread keeps a flag for the block that it is to run next. All go through the segments of
/// Regions.h in order, and run one only if their flag is in it. A loop with a wait goes round until
/// no thread of the block wants another turn. A thread that has returned has no flag.
#pragma once

#include "compiler/opencl/waits/Divergence.h"
#include "compiler/opencl/waits/Exchange.h"

namespace streamexecutor::compiler::opencl {

/// Gives, for each wait that some threads may skip, whether this thread takes part. The kernel no
/// longer matches `divergence` afterwards.
DenseMap<CallInst *, Value *> predicate(Function &kernel, const Divergence &divergence,
                                        Exchange &exchange);

} // namespace streamexecutor::compiler::opencl
