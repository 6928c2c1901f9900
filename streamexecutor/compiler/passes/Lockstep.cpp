#include "compiler/passes/Lockstep.h"

#include "compiler/passes/Primitives.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace streamexecutor::compiler {
namespace {

bool loopHas(const Loop &loop, function_ref<bool(const Instruction &)> matches) {
  return any_of(loop.blocks(), [&](const BasicBlock *block) { return any_of(*block, matches); });
}

/// Whether it may have the same value in every turn of the loop, or the same series in an inner
/// loop. A plain load may: LLVM leaves it in the loop only because of the atomic beside it.
bool repeats(const Value *value, const Loop &loop) {
  SetVector<const Value *> sources;
  sources.insert(value);
  for (std::size_t i = 0; i < sources.size(); ++i) { // NOLINT(modernize-loop-convert)
    const auto *source = dyn_cast<Instruction>(sources[i]);
    if (!source || !loop.contains(source))
      continue;
    const auto *load = dyn_cast<LoadInst>(source);
    if ((source->mayReadFromMemory() && !(load && load->isSimple())) ||
        (isa<PHINode>(source) && source->getParent() == loop.getHeader()))
      return false;
    sources.insert(source->op_begin(), source->op_end());
  }
  return true;
}

/// Whether it reads the same places again and again, in the hope that another thread changes them.
/// A compare-and-swap that retries with what it saw does not. Nor does taking a number from a
/// counter, unless the loop may give it back, as with a semaphore.
bool polls(const Instruction &instruction, const Loop &loop) {
  if (const auto *load = dyn_cast<LoadInst>(&instruction))
    return repeats(load->getPointerOperand(), loop) &&
           (!load->isSimple() || loopHas(loop, IsaPred<FenceInst>));
  if (const auto *swap = dyn_cast<AtomicCmpXchgInst>(&instruction))
    return repeats(swap->getPointerOperand(), loop) &&
           loop.isLoopInvariant(swap->getCompareOperand());
  const auto *update = dyn_cast<AtomicRMWInst>(&instruction);
  if (!update || !repeats(update->getPointerOperand(), loop))
    return false;
  const bool counts = is_contained({AtomicRMWInst::Add, AtomicRMWInst::Sub, AtomicRMWInst::FAdd},
                                   update->getOperation());
  return !counts || isZero(update->getValOperand()) || loopHas(loop, [&](const Instruction &i) {
    const auto *other = dyn_cast<AtomicRMWInst>(&i);
    return other && other->getPointerOperand() == update->getPointerOperand() &&
           !other->isIdenticalTo(update);
  });
}

/// A lock that is chosen inside the loop, as in a loop over items that each have one.
bool takesLock(const Instruction &instruction, const Loop &loop) {
  const auto *swap = dyn_cast<AtomicCmpXchgInst>(&instruction);
  return swap && isa<Constant>(swap->getCompareOperand()) &&
         isa<Constant>(swap->getNewValOperand()) && loop.isInnermost();
}

bool spins(const Loop &loop, const DominatorTree &dominators) {
  // What depends on the polled values, by data or by control.
  SetVector<const Instruction *> affected;
  for (const BasicBlock *block : loop.blocks())
    for (const Instruction &instruction : *block)
      if (polls(instruction, loop) || takesLock(instruction, loop))
        affected.insert(&instruction);
  bool decides = false;
  for (std::size_t i = 0; i < affected.size(); ++i) { // NOLINT(modernize-loop-convert)
    const Instruction *instruction = affected[i];
    for (const User *user : instruction->users())
      if (loop.contains(cast<Instruction>(user)))
        affected.insert(cast<Instruction>(user));
    if (!instruction->isTerminator())
      continue;
    decides = true;
    for (const DomTreeNode *child : dominators[instruction->getParent()]->children())
      if (loop.contains(child->getBlock()))
        for (const PHINode &phi : child->getBlock()->phis())
          affected.insert(&phi);
  }
  // An exit that is tried each time round, whatever was polled, ends the loop by itself.
  SmallVector<BasicBlock *> exiting, latches;
  loop.getExitingBlocks(exiting);
  loop.getLoopLatches(latches);
  const auto isInEveryTurn = [&](const BasicBlock *block) {
    return all_of(latches, [&](BasicBlock *latch) { return dominators.dominates(block, latch); });
  };
  const auto endsByItself = [&](const BasicBlock *block) {
    return !affected.contains(block->getTerminator()) && isInEveryTurn(block);
  };
  // A barrier already lets the block's other threads run.
  const auto letsOthersRun = [&](const Instruction &instruction) {
    return getPrimitive(&instruction) == Primitive::Barrier &&
           isInEveryTurn(instruction.getParent());
  };
  return decides && none_of(exiting, endsByItself) && !loopHas(loop, letsOthersRun);
}

} // namespace

void markSteps(Function &function) {
  for (Instruction *instruction : collect(function)) {
    const Value *address = getLoadStorePointerOperand(instruction);
    if (address && instruction->isVolatile() && !isa<AllocaInst>(getUnderlyingObject(address))) {
      Builder ir(instruction);
      emit(ir, Primitive::Step);
    }
  }
}

void markSpinLoops(Function &function) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  SmallVector<std::pair<BasicBlock *, BasicBlock *>> backEdges;
  for (const Loop *loop : loops.getLoopsInPreorder())
    if (spins(*loop, dominators))
      for (BasicBlock *latch : predecessors(loop->getHeader()))
        if (loop->contains(latch) && !is_contained(backEdges, std::pair(latch, loop->getHeader())))
          backEdges.emplace_back(latch, loop->getHeader());
  for (const auto &[latch, header] : backEdges) {
    const DebugLoc place = latch->getTerminator()->getDebugLoc();
    Builder ir(SplitEdge(latch, header)->getTerminator());
    emit(ir, Primitive::Yield)->setDebugLoc(place);
  }
}

} // namespace streamexecutor::compiler
