#include "compiler/passes/Frontiers.h"

#include "compiler/passes/Structure.h"

namespace streamexecutor::compiler {

Frontiers::Frontiers(Function &function, const LoopInfo &loops, AtBarrier atBarrier)
    : atBarrier_(atBarrier) {
  DenseMap<const BasicBlock *, unsigned> layout;
  for (const BasicBlock &block : function)
    layout.try_emplace(&block, layout.size());
  order(nullptr, &function.getEntryBlock(), loops, layout);
  erase(blocks_, &function.back());
  blocks_.push_back(&function.back());
  for (const BasicBlock *block : blocks_)
    places_.try_emplace(block, places_.size());
  divergent_.resize(blocks_.size());
  frontiers_.assign(blocks_.size(), BitVector(blocks_.size()));
}

/// A topological sort of one loop, in which an inner loop counts as a single node. It goes depth
/// first, so that one arm of a branch is finished before the other starts.
void Frontiers::order(const Loop *region, BasicBlock *first, const LoopInfo &loops,
                      const DenseMap<const BasicBlock *, unsigned> &layout) {
  DenseMap<const BasicBlock *, unsigned> arrived;
  const auto isReady = [&](BasicBlock *block) {
    const Loop *own = loops.isLoopHeader(block) ? loops.getLoopFor(block) : nullptr;
    return ++arrived[block] == count_if(predecessors(block), [&](BasicBlock *from) {
      return !own || !own->contains(from);
    });
  };
  for (SmallVector<BasicBlock *> ready{first}; !ready.empty();) {
    BasicBlock *block = ready.pop_back_val();
    SmallVector<BasicBlock *> targets;
    if (const Loop *inner = loops.getLoopFor(block); inner != region) {
      order(inner, block, loops, layout);
      inner->getExitBlocks(targets);
    } else {
      blocks_.push_back(block);
      targets.append(succ_begin(block), succ_end(block));
    }
    sort(targets, [&](BasicBlock *a, BasicBlock *b) { return layout.at(a) > layout.at(b); });
    for (BasicBlock *target : targets)
      if (target != first && (!region || region->contains(target)) && isReady(target))
        ready.push_back(target);
  }
}

SmallVector<BasicBlock *> Frontiers::get(const BasicBlock *block) const {
  SmallVector<BasicBlock *> found;
  for (const unsigned place : frontiers_[getPlace(block)].set_bits())
    found.push_back(blocks_[place]);
  return found;
}

SmallVector<BasicBlock *> Frontiers::getUnfinished(const BasicBlock *block) const {
  SmallVector<BasicBlock *> found = get(block);
  erase(found, getExit());
  return found;
}

BitVector Frontiers::getWaiting(const BasicBlock *block, ArrayRef<BasicBlock *> targets) const {
  BitVector waiting = frontiers_[getPlace(block)];
  for (const BasicBlock *target : targets)
    waiting.set(getPlace(target));
  return waiting;
}

SmallVector<BasicBlock *> Frontiers::getNext(const BasicBlock *block,
                                             ArrayRef<BasicBlock *> targets) const {
  unsigned last = 0;
  for (const BasicBlock *target : targets)
    last = std::max(last, getPlace(target));
  SmallVector<BasicBlock *> next;
  const BitVector waiting = getWaiting(block, targets);
  for (const unsigned place : waiting.set_bits())
    if (place <= last)
      next.push_back(blocks_[place]);
  return next;
}

/// Gives whether a frontier grew.
bool Frontiers::spread(const BasicBlock *block, ArrayRef<BasicBlock *> targets) {
  BitVector waiting = getWaiting(block, targets);
  bool grew = false;
  for (const BasicBlock *next : getNext(block, targets)) {
    waiting.reset(getPlace(next));
    BitVector &frontier = frontiers_[getPlace(next)];
    grew |= waiting.test(frontier);
    frontier |= waiting;
  }
  return grew;
}

void Frontiers::update() {
  for (bool grew = true; std::exchange(grew, false);)
    for (BasicBlock *block : blocks_) {
      const SmallVector<BasicBlock *, 2> targets(successors(block));
      if (atBarrier_ == AtBarrier::StepAside && getBarrier(*block) && !isEmpty(block)) {
        // The lanes at the barrier are set aside while the others go on. To each side, the other's
        // lanes are as good as returned.
        grew |= spread(block, getExit()) || !mayWaitAt(targets[0], getExit());
        frontiers_[getPlace(targets[0])].set(getPlace(getExit()));
      } else if (diverges(block)) {
        grew |= spread(block, targets);
      } else {
        for (BasicBlock *target : targets)
          grew |= spread(block, target);
      }
    }
}

} // namespace streamexecutor::compiler
