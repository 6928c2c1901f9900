/// \file
/// Cuts a kernel into phases. All of a block's threads finish one phase before any starts the next,
/// and all go on to the same one.
#pragma once

#include "compiler/opencl/waits/Divergence.h"

#include <llvm/ADT/SetVector.h>

namespace streamexecutor::compiler::opencl {

struct Phase {
  /// The first is where it starts, and has no phi. The others may be in other phases too.
  SmallSetVector<BasicBlock *, 8> blocks;
  /// The starts of the phases that may follow.
  SmallSetVector<BasicBlock *, 2> exits;
  /// It only computes values that all threads share, so it need be run just once.
  bool isUniform = true;

  BasicBlock *getStart() const { return blocks.front(); }
};

/// Removes the barriers, and leaves only `alloca`s in the entry block, which is in no phase. Of
/// `divergence`, only what it says of values still holds afterwards.
std::vector<Phase> cutIntoPhases(Function &kernel, const Divergence &divergence);

} // namespace streamexecutor::compiler::opencl
