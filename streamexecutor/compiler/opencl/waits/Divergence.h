/// \file
/// Finds the branches that the threads of one block may take differently, and from them where other
/// threads may be while some run a block of code. It errs towards divergence.
#pragma once

#include "compiler/passes/Frontiers.h"

#include <llvm/IR/Dominators.h>

namespace streamexecutor::compiler::opencl {

class Divergence {
public:
  /// For a kernel in the form of Structure.h.
  explicit Divergence(Function &kernel);

  bool isVarying(const Value *value) const { return varying_.contains(value); }

  const DominatorTree dominators;
  const LoopInfo loops;
  Frontiers frontiers;

private:
  bool varies(const Instruction &instruction);
  bool isUnchanging(const Value *address);

  DenseSet<const Value *> varying_;
  DenseMap<const Value *, bool> onlyRead_;
};

/// Says that all threads get the same value, though it comes from shared memory.
Value *markUniform(Instruction *instruction);

} // namespace streamexecutor::compiler::opencl
