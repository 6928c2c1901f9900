#include "compiler/opencl/blocks/WholeBlock.h"

#include "compiler/opencl/Builtins.h"
#include "compiler/opencl/blocks/IdleThreads.h"
#include "compiler/opencl/blocks/Keeping.h"
#include "compiler/opencl/legalize/Legalize.h"
#include "compiler/opencl/waits/Blocks.h"
#include "compiler/passes/Structure.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace streamexecutor::compiler::opencl {
namespace {

Value *emitParameter(Builder &ir, Index index) {
  return emitBuiltin(ir, getIndexParameter(index), ir.getInt32Ty(), {});
}

/// Each thread gets a part of one large array.
void spreadArray(AllocaInst &own) {
  Builder ir(&own);
  const std::uint64_t bytes = *own.getAllocationSize(own.getModule()->getDataLayout());
  Type *part = ArrayType::get(ir.getInt8Ty(), alignTo(bytes, own.getAlign()));
  AllocaInst *all = addThreadArray(*own.getFunction(), part);
  all->setAlignment(own.getAlign());
  while (!own.use_empty()) {
    Use &use = *own.use_begin();
    auto *phi = dyn_cast<PHINode>(use.getUser());
    BasicBlock *from = phi ? phi->getIncomingBlock(use) : nullptr;
    ir.SetInsertPoint(from ? from->getTerminator() : cast<Instruction>(use.getUser()));
    use.set(ir.CreateGEP(part, all, emitRank(ir)));
  }
  own.eraseFromParent();
}

/// Makes the loops round a copy of one phase.
class PhaseBuilder {
public:
  PhaseBuilder(const Phase &phase, const Keeping &keeping, BasicBlock *before)
      : phase_(phase), keeping_(keeping), before_(before), ir_(before) {}

  /// `loops` has, for the start of each phase, the block before its loops. Gives the thread's x, or
  /// null if the phase is run once.
  PHINode *run(const DenseMap<const BasicBlock *, BasicBlock *> &loops) {
    const unsigned axes = phase_.isUniform ? 0 : 3;
    for (const unsigned axis : reverse(seq(axes)))
      openLoop(axis);
    if (!phase_.isUniform) {
      Builder before(before_->getTerminator());
      keeping_.restore(before, ir_, phase_);
    }
    BasicBlock *turn = ir_.GetInsertBlock(), *end = addBlock(ir_, "turn.end");
    PHINode *exitNumber = Builder(end).CreatePHI(ir_.getInt32Ty(), 0);
    copyBlocks(exitNumber);
    replaceIndices(*turn);

    ir_.SetInsertPoint(end);
    for (const unsigned axis : seq(axes))
      closeLoop(axis);
    SmallVector<BasicBlock *> next(
        map_range(phase_.exits, [&](const BasicBlock *exit) { return loops.at(exit); }));
    if (returns_ || next.empty())
      Builder(next.emplace_back(addBlock(ir_, "return"))).CreateRetVoid();
    SwitchInst *choice = ir_.CreateSwitch(exitNumber, next.pop_back_val());
    for (const auto &[number, target] : enumerate(next))
      choice->addCase(ir_.getInt32(number), target);
    return indices_[0];
  }

private:
  void openLoop(unsigned axis) {
    BasicBlock *from = ir_.GetInsertBlock(), *header = addBlock(ir_, "threads");
    ir_.CreateBr(header);
    ir_.SetInsertPoint(header);
    indices_[axis] = ir_.CreatePHI(ir_.getInt32Ty(), 2);
    indices_[axis]->addIncoming(ir_.getInt32(0), from);
    Value *size = emitParameter(ir_, Index::BlockDim + axis);
    rank_ =
        rank_ ? ir_.CreateNSWAdd(ir_.CreateNSWMul(rank_, size), indices_[axis]) : indices_[axis];
  }

  void closeLoop(unsigned axis) {
    Value *next = ir_.CreateNSWAdd(indices_[axis], ir_.getInt32(1));
    indices_[axis]->addIncoming(next, ir_.GetInsertBlock());
    BasicBlock *after = addBlock(ir_, "threads.end");
    ir_.CreateCondBr(ir_.CreateICmpSLT(next, emitParameter(ir_, Index::BlockDim + axis)),
                     indices_[axis]->getParent(), after);
    ir_.SetInsertPoint(after);
  }

  void copyBlocks(PHINode *exitNumber) {
    ValueToValueMapTy copies;
    SmallVector<BasicBlock *> blocks;
    for (BasicBlock *block : phase_.blocks)
      copies[block] = blocks.emplace_back(CloneBasicBlock(block, copies, "", before_->getParent()));
    ir_.CreateBr(blocks.front());
    const auto leave = [&](std::size_t number) {
      exitNumber->addIncoming(ir_.getInt32(number), ir_.GetInsertBlock());
      ir_.CreateBr(exitNumber->getParent());
    };
    for (const auto &[number, exit] : enumerate(phase_.exits)) {
      ir_.SetInsertPoint(addBlock(ir_, "leave"));
      copies[exit] = ir_.GetInsertBlock(); // Also if it is this phase's own start.
      keeping_.save(ir_, phase_, exit);
      leave(number);
      replaceIndices(*ir_.GetInsertBlock());
    }
    for (BasicBlock *block : blocks)
      for (PHINode &phi : block->phis()) {
        phi.removeIncomingValueIf(
            [&](unsigned i) { return !phase_.blocks.contains(phi.getIncomingBlock(i)); }, false);
        phi.replaceIncomingBlockWith(phase_.getStart(), blocks.front());
      }
    remapInstructionsInBlocks(blocks, copies);
    for (BasicBlock *block : blocks) {
      replaceIndices(*block);
      if (isa<ReturnInst>(block->getTerminator())) {
        block->getTerminator()->eraseFromParent();
        ir_.SetInsertPoint(block);
        leave(phase_.exits.size());
        returns_ = true;
      }
    }
  }

  void replaceIndices(BasicBlock &block) const {
    for (Instruction &call : make_early_inc_range(block)) {
      Builder ir(&call);
      if (isRank(call))
        replace(&call, ir.CreateSExt(rank_, call.getType()));
      else if (isIndex(&call, Index::Lane))
        replace(&call, ir.CreateAnd(rank_, warpSize - 1));
      else if (getPrimitive(&call) == Primitive::Index)
        replace(&call, getSelector(&call) < indices_.size()
                           ? indices_[getSelector(&call)]
                           : emitParameter(ir, static_cast<Index>(getSelector(&call))));
    }
  }

  const Phase &phase_;
  const Keeping &keeping_;
  BasicBlock *const before_;
  Builder ir_;
  std::array<PHINode *, 3> indices_{};
  Value *rank_ = nullptr;
  bool returns_ = false;
};

} // namespace

std::string getIndexParameter(Index index) {
  constexpr const char *names[] = {"se_group_id", "se_local_size", "se_num_groups"};
  const unsigned place = to_underlying(index) - to_underlying(Index::Block);
  return names[place / 3] + std::to_string(place % 3);
}

Risk findRisk(Function &kernel) {
  const LoopInfo loops{DominatorTree(kernel)};
  const auto isArray = [](const AllocaInst *variable) { return !isAllocaPromotable(variable); };
  const auto isTangled = [](const Loop *loop) {
    return !loop->getExitingBlock() && !(loop->isInnermost() && loop->isOutermost());
  };
  ReversePostOrderTraversal<Function *> order(&kernel);
  if (any_of(collect<AllocaInst>(kernel), isArray) ||
      containsIrreducibleCFG<const BasicBlock *>(order, loops) ||
      any_of(loops.getLoopsInPreorder(), isTangled))
    return Risk::Tangles;
  const auto mayHideLoop = [](const CallInst *call) {
    const Function *callee = call->getCalledFunction();
    return isBarrier(*call) || (callee && !callee->isDeclaration());
  };
  return !loops.empty() || any_of(collect<CallInst>(kernel), mayHideLoop) ? Risk::Loops
                                                                          : Risk::None;
}

void makeWholeBlock(TargetMachine &machine, Function &kernel) {
  // The pair that a compare-and-swap gives cannot be kept in an array.
  for (ExtractValueInst *part : collect<ExtractValueInst>(kernel))
    if (auto *swap = dyn_cast<AtomicCmpXchgInst>(part->getAggregateOperand()))
      part->moveAfter(swap);
  // This also turns most of predication's flags back into their conditions.
  runPasses(machine, kernel, "mem2reg,instsimplify,simplifycfg,instsimplify,adce");
  structure(machine, kernel);

  const Divergence divergence(kernel);
  const std::vector<Phase> phases = cutIntoPhases(kernel, divergence);
  const SmallVector<AllocaInst *> arrays = collect<AllocaInst>(kernel);
  const Keeping keeping(kernel, phases, divergence);
  if (phases.size() > 1)
    for (AllocaInst *array : arrays)
      spreadArray(*array);

  DenseMap<const BasicBlock *, BasicBlock *> loops;
  for (const Phase &phase : phases)
    loops[phase.getStart()] = BasicBlock::Create(kernel.getContext(), "phase", &kernel);
  SmallVector<WeakVH> counters;
  for (const Phase &phase : phases)
    counters.emplace_back(PhaseBuilder(phase, keeping, loops[phase.getStart()]).run(loops));
  kernel.getEntryBlock().getTerminator()->setSuccessor(0, loops[phases.front().getStart()]);
  EliminateUnreachableBlocks(kernel);
  runPasses(machine, kernel, "mem2reg");
  skipIdleThreads(kernel, counters);
  splitAccesses(kernel);
}

} // namespace streamexecutor::compiler::opencl
