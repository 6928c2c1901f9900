/// \file
/// Makes the form of a kernel in which one work-item runs a whole block, with loops over its
/// threads. The driver then sees no barrier, and need not know which values the threads share.
///
///     x = in[t]; s[t] = x;            for (t...) { x = in[t]; s[t] = x; kept[t] = x; }
///     barrier();
///     out[t] = x + s[0];              for (t...) out[t] = kept[t] + s[0];
///
/// Phases.h cuts the kernel into the phases that get a loop each, and Keeping.h carries values from
/// one phase to another.
#pragma once

#include "compiler/passes/Pipeline.h"
#include "compiler/passes/Primitives.h"

namespace streamexecutor::compiler::opencl {

/// What a driver may get wrong in a kernel. Each includes those before it.
enum class Risk {
  None,
  Loops,   ///< It has a loop or a barrier, or calls a function.
  Tangles, ///< It has a local array, a loop with several entries, or a nested one with several
           ///< exits. A state machine is one too.
};

Risk findRisk(Function &kernel);

/// For a kernel whose waits have been lowered. Afterwards an `alloca` whose size is not constant
/// has an element for each thread.
void makeWholeBlock(TargetMachine &machine, Function &kernel);

/// The block's index and shape, and the grid's shape, are parameters of that form.
std::string getIndexParameter(Index index);

} // namespace streamexecutor::compiler::opencl
