#include "compiler/opencl/blocks/Phases.h"

#include "compiler/opencl/Builtins.h"

namespace streamexecutor::compiler::opencl {
namespace {

bool hasBarrier(const BasicBlock *block) { return any_of(*block, isBarrier); }

/// The blocks at which a phase starts though they have no barrier. All threads come to them.
///
///  - The header and the exits of a loop with a barrier, so that its test is made once for all.
///  - The same for an innermost loop that all threads go round alike. The loop over the threads is
///    then the inner one, which a driver can vectorise. That would take a copy of each local array
///    for every thread, so a kernel that has any is left alone.
///  - A block that several phases lead to, which each of them would otherwise have a copy of.
SmallVector<BasicBlock *> findOtherStarts(Function &kernel, const Divergence &divergence) {
  const bool hasArrays = !collect<AllocaInst>(kernel).empty();
  SmallVector<BasicBlock *> starts;
  DenseSet<const Loop *> cutLoops;
  DenseMap<const BasicBlock *, const BasicBlock *> lastCuts; // Null where there may be several.
  for (BasicBlock *block : divergence.frontiers.getBlocks().drop_back()) {
    const Loop *loop = divergence.loops.getLoopFor(block);
    SmallVector<const BasicBlock *> arriving;
    bool isWanted = false;
    for (const BasicBlock *from : predecessors(block)) {
      const Loop *left = divergence.loops.getLoopFor(from);
      isWanted |= cutLoops.contains(left) && !left->contains(block);
      if (lastCuts.contains(from))
        arriving.push_back(lastCuts[from]);
    }
    const BasicBlock *last = arriving.empty() ? block : all_equal(arriving) ? arriving[0] : nullptr;
    const bool isHeader = divergence.loops.isLoopHeader(block);
    const bool opensLoop =
        isHeader && (any_of(loop->blocks(), hasBarrier) || (loop->isInnermost() && !hasArrays));
    const bool isStart = (isWanted || opensLoop || !last) && divergence.frontiers.isEmpty(block);
    if (isStart)
      starts.push_back(block);
    if (isStart && isHeader)
      cutLoops.insert(loop);
    lastCuts[block] = isStart || hasBarrier(block) ? block : last;
  }
  return starts;
}

} // namespace

std::vector<Phase> cutIntoPhases(Function &kernel, const Divergence &divergence) {
  const SmallVector<BasicBlock *> others = findOtherStarts(kernel, divergence);
  BasicBlock &entry = kernel.getEntryBlock();
  for (AllocaInst *array : collect<AllocaInst>(kernel))
    array->moveBeforePreserving(entry, entry.begin());
  SetVector<BasicBlock *> starts;
  starts.insert(entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca(), "phase"));
  for (BasicBlock *block : others)
    starts.insert(block->splitBasicBlock(block->getFirstNonPHI(), "phase"));
  for (Instruction *barrier : collect(kernel))
    if (isBarrier(*barrier)) {
      if (barrier->getPrevNode() || !starts.contains(barrier->getParent()))
        starts.insert(barrier->getParent()->splitBasicBlock(barrier, "phase"));
      barrier->eraseFromParent();
    }

  std::vector<Phase> phases;
  for (BasicBlock *start : starts) {
    Phase &phase = phases.emplace_back();
    phase.blocks.insert(start);
    for (std::size_t i = 0; i < phase.blocks.size(); ++i) // NOLINT(modernize-loop-convert)
      for (BasicBlock *next : successors(phase.blocks[i]))
        starts.contains(next) ? phase.exits.insert(next) : phase.blocks.insert(next);
    for (const BasicBlock *block : phase.blocks)
      phase.isUniform &= none_of(*block, [&](const Instruction &one) {
        return divergence.isVarying(&one) || one.mayHaveSideEffects();
      });
  }
  return phases;
}

} // namespace streamexecutor::compiler::opencl
