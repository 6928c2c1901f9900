#include "compiler/passes/Lockstep.h"

#include "compiler/passes/Primitives.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace streamexecutor::compiler {
namespace {

/// Whether it reads one place again and again, in the hope that another thread changes it. Taking
/// a number from a counter does not, nor does a compare-and-swap that retries with what it saw.
bool polls(const Instruction &instruction, const Loop &loop) {
  if (const auto *load = dyn_cast<LoadInst>(&instruction))
    return !load->isSimple() && loop.isLoopInvariant(load->getPointerOperand());
  if (const auto *swap = dyn_cast<AtomicCmpXchgInst>(&instruction))
    return loop.isLoopInvariant(swap->getPointerOperand()) &&
           loop.isLoopInvariant(swap->getCompareOperand());
  const auto *update = dyn_cast<AtomicRMWInst>(&instruction);
  if (!update || !loop.isLoopInvariant(update->getPointerOperand()))
    return false;
  const bool counts = is_contained({AtomicRMWInst::Add, AtomicRMWInst::Sub, AtomicRMWInst::FAdd},
                                   update->getOperation());
  return !counts || isZero(update->getValOperand());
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
  const auto endsByItself = [&](const BasicBlock *block) {
    return !affected.contains(block->getTerminator()) &&
           all_of(latches, [&](BasicBlock *latch) { return dominators.dominates(block, latch); });
  };
  return decides && none_of(exiting, endsByItself);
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
