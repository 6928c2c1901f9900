/// \file
/// Finds how far each lane of a shuffle reads from its own, where constants settle that. Reading at
/// a fixed distance is one vector load on a CPU driver, and reading at a computed lane is a gather.
///
///     __shfl_down_sync(mask, x, 4)        4 for lanes 0 to 27, and 0 for the rest
#pragma once

#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler::opencl {

struct Distance {
  int lanesAway;
  std::uint32_t readers; ///< A bit for each lane that reads at this distance.
};

/// Empty if `sourceLane` depends on more than the thread's own lane.
SmallVector<Distance> findDistances(Value *sourceLane);

/// Has every lane read at every distance, and gives it what it read at its own.
Value *emitChoice(Builder &ir, ArrayRef<Distance> distances,
                  function_ref<Value *(const Distance &)> read);

} // namespace streamexecutor::compiler::opencl
