/// \file
/// Predication takes the threads that skip a wait to have no part in it. That is wrong if they are
/// on their way to another wait, or to this one in the next turn of a loop, to meet those that are
/// here.
#include "compiler/opencl/waits/Blocks.h"
#include "compiler/opencl/waits/StateMachine.h"

namespace streamexecutor::compiler::opencl {
namespace {

/// Whether threads at the two might meet each other.
bool mayMeet(const CallInst &a, const CallInst &b) {
  const Primitive primitive = getPrimitive(&a);
  if (primitive != getPrimitive(&b) || !hasMask(primitive))
    return primitive == Primitive::Barrier && getPrimitive(&b) == primitive;
  const Value *first = a.getArgOperand(1), *second = b.getArgOperand(1);
  return first == second || !isa<Constant>(first) || !isa<Constant>(second);
}

/// For each block, the waits that a thread there may reach without going round a loop again.
DenseMap<const BasicBlock *, BitVector> findWaitsAhead(const Divergence &divergence,
                                                       ArrayRef<CallInst *> waits) {
  DenseMap<const BasicBlock *, BitVector> ahead;
  for (const BasicBlock *block : divergence.frontiers.getBlocks())
    ahead[block].resize(waits.size());
  for (const auto &[number, wait] : enumerate(waits))
    ahead[wait->getParent()].set(number);
  for (BasicBlock *block : reverse(divergence.frontiers.getBlocks())) {
    SmallVector<BasicBlock *> targets(successors(block));
    if (const Loop *loop = divergence.loops.getLoopFor(block); loop && loop->isLoopLatch(block)) {
      erase(targets, loop->getHeader());
      loop->getExitBlocks(targets);
    }
    for (const BasicBlock *target : targets)
      ahead[block] |= ahead[target];
  }
  return ahead;
}

/// For each block, the waits that a thread there may reach without the rest of its warp.
DenseMap<const BasicBlock *, BitVector> findNextWaits(const Frontiers &frontiers,
                                                      ArrayRef<CallInst *> waits) {
  DenseMap<const BasicBlock *, BitVector> next;
  DenseSet<const BasicBlock *> stops;
  for (const BasicBlock *block : frontiers.getBlocks())
    next[block].resize(waits.size());
  for (const auto &[number, wait] : enumerate(waits)) {
    next[wait->getParent()].set(number);
    const Primitive primitive = getPrimitive(wait);
    if (primitive == Primitive::Barrier ||
        (hasMask(primitive) && isAllOnes(wait->getArgOperand(1))))
      stops.insert(wait->getParent());
  }
  for (bool grew = true; std::exchange(grew, false);)
    for (const BasicBlock *block : reverse(frontiers.getBlocks()))
      if (!stops.contains(block))
        for (const BasicBlock *target : successors(block)) {
          grew |= next[target].test(next[block]);
          next[block] |= next[target];
        }
  return next;
}

} // namespace

std::string findNeedForStates(const Divergence &divergence) {
  const SmallVector<CallInst *> waits = findWaits(*divergence.frontiers.getExit()->getParent());
  const DenseMap<const BasicBlock *, BitVector> ahead = findWaitsAhead(divergence, waits);
  const DenseMap<const BasicBlock *, BitVector> next = findNextWaits(divergence.frontiers, waits);
  for (const CallInst *wait : waits) {
    if (getPrimitive(wait) == Primitive::Yield)
      return "a loop waits for another thread, at " + describePlace(*wait);
    BitVector partners(waits.size()), inOtherArms(waits.size());
    for (const BasicBlock *other : divergence.frontiers.get(wait->getParent())) {
      partners |= next.at(other);
      inOtherArms |= ahead.at(other);
    }
    // CUDA allows no thread to skip a barrier for a later one. But it may be this one again, or a
    // copy of it in another arm.
    if (getPrimitive(wait) == Primitive::Barrier) {
      inOtherArms.reset(ahead.at(wait->getParent()));
      partners &= next.at(wait->getParent());
      partners |= inOtherArms;
    }
    for (const unsigned number : partners.set_bits())
      if (mayMeet(*wait, *waits[number]))
        return "threads at " + describePlace(*wait) + " may wait for others at " +
               describePlace(*waits[number]);
  }
  return "";
}

} // namespace streamexecutor::compiler::opencl
