#include "compiler/opencl/waits/Predication.h"

#include "compiler/opencl/waits/Regions.h"

#include <llvm/ADT/MapVector.h>

namespace streamexecutor::compiler::opencl {
namespace {

class RegionStraightener {
public:
  RegionStraightener(Function &kernel, const Region &region, Exchange &exchange)
      : kernel_(kernel), region_(region), exchange_(exchange), ir_(region.end) {}

  void run(DenseMap<CallInst *, Value *> &active) {
    const ArrayRef<Segment> segments = region_.segments;
    for (const Segment &segment : segments)
      for (BasicBlock *block : segment.blocks)
        segments_[block] = &segment;
    for (const Segment &segment : segments)
      for (BasicBlock *block : segment.blocks)
        for (BasicBlock *to : successors(block))
          if (to != region_.end && segments_[to] != &segment && !flags_.contains(to))
            flags_[to] = addVariable(kernel_, ir_.getInt1Ty(), "pending");

    ir_.SetInsertPoint(&*segments.front().blocks.front()->getFirstNonPHIOrDbgOrAlloca());
    for (const auto &[block, flag] : flags_)
      ir_.CreateStore(ir_.getFalse(), flag);
    for (const Segment &segment : segments.drop_front())
      guards_[&segment] = insertBlock("guard", segment.blocks.front());

    for (const Segment &segment : segments) {
      BasicBlock *next = &segment == &segments.back() ? region_.end : guards_[&segment + 1];
      if (segment.endedLoop)
        next = emitRepeat(*segment.endedLoop, next);
      CallInst *wait = &segment == &segments.front() ? nullptr : getWait(*segment.blocks.front());
      if (wait) {
        active[wait] = emitWaitGuard(segment, next);
        continue;
      }
      redirectExits(segment, next);
      if (&segment != &segments.front())
        emitGuard(segment, next);
    }
  }

private:
  BasicBlock *insertBlock(const Twine &name, BasicBlock *before) {
    ir_.SetInsertPoint(BasicBlock::Create(kernel_.getContext(), name, &kernel_, before));
    return ir_.GetInsertBlock();
  }

  Value *takeFlag(BasicBlock *block) {
    Value *isPending = ir_.CreateLoad(ir_.getInt1Ty(), flags_[block]);
    ir_.CreateStore(ir_.getFalse(), flags_[block]);
    return isPending;
  }

  BasicBlock *emitRepeat(const Loop &loop, BasicBlock *next) {
    BasicBlock *vote = insertBlock("repeat", next), *header = loop.getHeader();
    Value *anyGoesOn = exchange_.emitAny(ir_, ir_.CreateLoad(ir_.getInt1Ty(), flags_[header]));
    ir_.CreateCondBr(anyGoesOn, guards_[segments_[header]], next);
    return vote;
  }

  void redirectExits(const Segment &segment, BasicBlock *next) {
    for (BasicBlock *block : segment.blocks)
      for (Use &target : block->getTerminator()->operands()) {
        auto *to = dyn_cast<BasicBlock>(target);
        if (!to || segments_.lookup(to) == &segment)
          continue;
        target.set(insertBlock("leave", next));
        if (to != region_.end)
          ir_.CreateStore(ir_.getTrue(), flags_[to]);
        ir_.CreateBr(next);
      }
  }

  void emitGuard(const Segment &segment, BasicBlock *next) {
    ir_.SetInsertPoint(guards_[&segment]);
    SmallVector<std::pair<BasicBlock *, Value *>> entries;
    for (BasicBlock *block : segment.blocks)
      if (flags_.contains(block))
        entries.emplace_back(block, takeFlag(block));
    for (const auto &[block, isPending] : entries) {
      BasicBlock *test = ir_.GetInsertBlock(),
                 *otherwise = insertBlock("guard", segment.blocks.front());
      Builder(test).CreateCondBr(isPending, block, otherwise);
    }
    ir_.CreateBr(next);
  }

  Value *emitWaitGuard(const Segment &segment, BasicBlock *next) {
    BasicBlock *block = segment.blocks.front(), *resume = block->getSingleSuccessor();
    ir_.SetInsertPoint(guards_[&segment]);
    Value *isActive = takeFlag(block);
    if (resume != region_.end)
      ir_.CreateStore(isActive, flags_[resume]);
    ir_.CreateBr(block);
    block->getTerminator()->setSuccessor(0, next);
    return isActive;
  }

  Function &kernel_;
  const Region &region_;
  Exchange &exchange_;
  Builder ir_;
  DenseMap<const BasicBlock *, const Segment *> segments_;
  MapVector<BasicBlock *, AllocaInst *> flags_; ///< For the blocks at which a segment is entered.
  DenseMap<const Segment *, BasicBlock *> guards_;
};

} // namespace

DenseMap<CallInst *, Value *> predicate(Function &kernel, const Divergence &divergence,
                                        Exchange &exchange) {
  const std::vector<Region> regions = findRegions(divergence);
  if (!regions.empty())
    demoteValues(kernel);
  DenseMap<CallInst *, Value *> active;
  for (const Region &region : regions)
    RegionStraightener(kernel, region, exchange).run(active);
  return active;
}

} // namespace streamexecutor::compiler::opencl
