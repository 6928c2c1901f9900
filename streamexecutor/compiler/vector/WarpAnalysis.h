/// \file
/// The pattern of every value and the frontier of every block. Each depends on the other: a branch
/// on a varying value makes lanes wait, and a phi varies if lanes reach it at different times.
#pragma once

#include "compiler/passes/Frontiers.h"
#include "compiler/vector/LanePattern.h"

#include <llvm/IR/Dominators.h>

namespace streamexecutor::compiler {

class WarpAnalysis {
public:
  /// For a normalised function.
  explicit WarpAnalysis(Function &function);

  LanePattern getPattern(const Value *value) const;
  bool isUniform(const Value *value) const { return getPattern(value).isUniform(); }

  const DominatorTree dominators;
  const LoopInfo loops;
  Frontiers frontiers;

private:
  LanePattern infer(const Instruction &instruction) const;
  LanePattern inferPhi(const PHINode &phi) const;

  DenseMap<const Value *, LanePattern> patterns_;
};

/// Whether the result depends on the operands alone, and nothing else happens.
inline bool isPure(const Instruction &instruction) {
  return !instruction.mayReadOrWriteMemory() && !instruction.mayHaveSideEffects();
}

} // namespace streamexecutor::compiler
