/// \file
/// Where a warp's other lanes may be waiting while some of them run a block.
///
/// The blocks are put in an order in which branches go forwards, but for a loop's latch, which
/// comes last in its loop. When lanes part, those at the earliest block run first, so they meet
/// again as soon as they can. A block's frontier is the later blocks at which lanes may then wait.
/// The idea is from Diamos and others, "SIMD re-convergence at thread frontiers" (2011).
///
///     A: if (lane < 4) B else C; D        frontier(B) = {C}, frontier(C) = {D}, frontier(D) = {}
#pragma once

#include "compiler/passes/Ir.h"

#include <llvm/ADT/BitVector.h>
#include <llvm/Analysis/LoopInfo.h>

namespace streamexecutor::compiler {

class Frontiers {
public:
  /// What lanes do at a barrier while others wait at later blocks.
  enum class AtBarrier { GoOn, StepAside };

  /// For a function in the form of Structure.h. At first no branch parts the lanes.
  Frontiers(Function &function, const LoopInfo &loops, AtBarrier atBarrier);

  ArrayRef<BasicBlock *> getBlocks() const { return blocks_; }
  unsigned getPlace(const BasicBlock *block) const { return places_.at(block); }
  /// The block that returns. Lanes that have returned count as waiting there.
  BasicBlock *getExit() const { return blocks_.back(); }

  bool diverges(const BasicBlock *block) const { return divergent_[getPlace(block)]; }
  void setDiverges(const BasicBlock *block) { divergent_.set(getPlace(block)); }
  /// Brings the frontiers up to date with the branches that diverge.
  void update();

  /// In order.
  SmallVector<BasicBlock *> get(const BasicBlock *block) const;
  /// The same, without the exit: the lanes that still have work to do.
  SmallVector<BasicBlock *> getUnfinished(const BasicBlock *block) const;
  bool isEmpty(const BasicBlock *block) const { return frontiers_[getPlace(block)].none(); }
  /// Whether lanes may be waiting at `target` while `block` runs.
  bool mayWaitAt(const BasicBlock *block, const BasicBlock *target) const {
    return frontiers_[getPlace(block)][getPlace(target)];
  }

  /// The blocks that may run next, in order, once the lanes in `block` have gone to `targets`. If
  /// no lanes are at the others, some are at the last.
  SmallVector<BasicBlock *> getNext(const BasicBlock *block, ArrayRef<BasicBlock *> targets) const;

private:
  void order(const Loop *region, BasicBlock *first, const LoopInfo &loops,
             const DenseMap<const BasicBlock *, unsigned> &layout);
  bool spread(const BasicBlock *block, ArrayRef<BasicBlock *> targets);
  BitVector getWaiting(const BasicBlock *block, ArrayRef<BasicBlock *> targets) const;

  AtBarrier atBarrier_;
  SmallVector<BasicBlock *> blocks_;
  DenseMap<const BasicBlock *, unsigned> places_;
  BitVector divergent_;
  std::vector<BitVector> frontiers_;
};

} // namespace streamexecutor::compiler
