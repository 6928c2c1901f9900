#include "compiler/opencl/blocks/IdleThreads.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

namespace streamexecutor::compiler::opencl {
namespace {

bool isSameInEachTurn(const Value *value, const Loop &loop, unsigned depthLeft = 4) {
  const auto *step = dyn_cast<Instruction>(value);
  if (!step || !loop.contains(step))
    return true;
  return depthLeft != 0 && !isa<PHINode>(step) && !step->mayReadOrWriteMemory() &&
         all_of(step->operands(), [&](const Value *operand) {
           return isSameInEachTurn(operand, loop, depthLeft - 1);
         });
}

/// Whether a thread has no effect in a turn in which it takes that way out of `branch`.
bool isIdle(const Loop &loop, const BranchInst &branch, unsigned way) {
  SmallSetVector<const BasicBlock *, 8> run;
  run.insert(loop.getHeader());
  for (std::size_t i = 0; i < run.size(); ++i) { // NOLINT(modernize-loop-convert)
    if (any_of(*run[i], [](const Instruction &one) { return one.mayHaveSideEffects(); }))
      return false;
    if (run[i] == branch.getParent())
      run.insert(branch.getSuccessor(way));
    else if (!loop.isLoopLatch(run[i]))
      run.insert(succ_begin(run[i]), succ_end(run[i]));
  }
  return true;
}

void shorten(const Loop &loop, PHINode &x) {
  BasicBlock *first = loop.getHeader(), *latch = loop.getLoopLatch();
  while (first->getSingleSuccessor() && first->getSingleSuccessor()->getSinglePredecessor())
    first = first->getSingleSuccessor();
  const auto *branch = dyn_cast<BranchInst>(first->getTerminator());
  const auto *test = branch && branch->isConditional() && first != latch
                         ? dyn_cast<ICmpInst>(branch->getCondition())
                         : nullptr;
  if (!test || !is_contained(test->operands(), &x))
    return;
  const bool isLeft = test->getOperand(0) == &x;
  Value *bound = test->getOperand(isLeft);
  CmpInst::Predicate isBusy = isLeft ? test->getPredicate() : test->getSwappedPredicate();
  const auto holdsForFirstOnly = [&] {
    return ICmpInst::isLT(isBusy) || ICmpInst::isLE(isBusy) ||
           (isBusy == CmpInst::ICMP_EQ && isZero(bound));
  };
  const bool idlesIfFalse = holdsForFirstOnly();
  if (!idlesIfFalse)
    isBusy = CmpInst::getInversePredicate(isBusy);
  if (!holdsForFirstOnly() || !isSameInEachTurn(bound, loop) ||
      !isIdle(loop, *branch, idlesIfFalse))
    return;
  auto *again = cast<BranchInst>(latch->getTerminator());
  Builder ir(again);
  again->setCondition(ir.CreateAnd(
      again->getCondition(), ir.CreateICmp(isBusy, x.getIncomingValueForBlock(latch), bound)));
}

} // namespace

void skipIdleThreads(Function &kernel, ArrayRef<WeakVH> counters) {
  const LoopInfo loops{DominatorTree(kernel)};
  for (Value *counter : counters)
    if (auto *x = cast_or_null<PHINode>(counter))
      if (const Loop *loop = loops.getLoopFor(x->getParent()))
        shorten(*loop, *x);
}

} // namespace streamexecutor::compiler::opencl
