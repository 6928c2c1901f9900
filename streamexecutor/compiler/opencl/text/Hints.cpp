#include "compiler/opencl/text/Hints.h"

#include "compiler/opencl/waits/Blocks.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>

namespace streamexecutor::compiler::opencl {
namespace {

/// The most instructions that are looked at for one condition.
constexpr std::size_t maxFormulaLength = 32;

bool comesFromPlaceInBlock(const Value *condition) {
  SmallSetVector<const Value *, 16> formula;
  formula.insert(condition);
  bool hasPlace = false;
  for (std::size_t i = 0; i < formula.size(); ++i) { // NOLINT(modernize-loop-convert)
    const auto *step = dyn_cast<Instruction>(formula[i]);
    if (!step)
      continue;
    const auto isAxisOf = [&](Index first) {
      return any_of(seq(3U), [&](unsigned axis) { return isIndex(step, first + axis); });
    };
    if (isAxisOf(Index::Thread) || isIndex(step, Index::Lane) || isRank(*step))
      hasPlace = true;
    else if (i >= maxFormulaLength || isAxisOf(Index::Block) || step->mayReadFromMemory())
      return false;
    else
      formula.insert(step->value_op_begin(), step->value_op_end());
  }
  return hasPlace;
}

} // namespace

DenseMap<const BranchInst *, bool> findNarrowArms(Function &function) {
  const PostDominatorTree after(function);
  const LoopInfo loops{DominatorTree(function)};
  const auto startsLoop = [&](const BasicBlock *arm) {
    return loops.isLoopHeader(arm) || loops.isLoopHeader(arm->getSingleSuccessor());
  };
  DenseMap<const BranchInst *, bool> found;
  for (const BranchInst *branch : collect<BranchInst>(function)) {
    const BasicBlock *block = branch->getParent();
    const Loop *loop = loops.getLoopFor(block);
    if (!branch->isConditional() ||
        (loop && (loop->isLoopExiting(block) || loop->isLoopLatch(block))))
      continue;
    for (const unsigned way : {0, 1})
      if (after.properlyDominates(branch->getSuccessor(way), block) &&
          !startsLoop(branch->getSuccessor(1 - way)) &&
          comesFromPlaceInBlock(branch->getCondition()))
        found[branch] = way == 0;
  }
  return found;
}

} // namespace streamexecutor::compiler::opencl
