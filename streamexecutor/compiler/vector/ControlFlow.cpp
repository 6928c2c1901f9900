#include "compiler/vector/ControlFlow.h"

#include "compiler/vector/Arithmetic.h"
#include "compiler/vector/Atomics.h"
#include "compiler/vector/LaneLoop.h"
#include "compiler/vector/MeetingChecks.h"
#include "compiler/vector/MemoryAccess.h"
#include "compiler/vector/Normalize.h"
#include "compiler/vector/RangeTest.h"
#include "compiler/vector/WarpOperations.h"

#include <llvm/ADT/SetVector.h>

#include <map>
#include <set>

namespace streamexecutor::compiler {
namespace {

/// Past this many instructions, a second copy of divergent code takes too long to compile.
constexpr unsigned maxSizeForCopies = 4000;

enum class Copy { Full, Masked };

class ControlFlowEmitter {
public:
  ControlFlowEmitter(WarpBuilder &warp, const Geometry &geometry, bool copiesBranches)
      : warp_(warp), ir_(warp.ir), function_(*ir_.GetInsertBlock()->getParent()),
        frontiers_(warp.analysis.frontiers), memory_(warp), checks_(warp), geometry_(geometry),
        copiesBranches_(copiesBranches && geometry.hasWholeVectors()) {}

  void run() {
    for (BasicBlock *block : frontiers_.getBlocks()) {
      waiting_[block] = addVariable(function_, ir_.getInt32Ty(), "waiting");
      for (PHINode &phi : block->phis())
        arriving_[&phi] = warp_.addVariables(phi);
      for (BasicBlock *later : frontiers_.get(block))
        waitedAt_.insert(later);
      clearWaiting(block);
      forgetArrivals(block);
    }
    checks_.reset();
    BasicBlock *first = frontiers_.getBlocks().front();
    ir_.CreateStore(geometry_.emitLiveLanes(ir_), waiting_[first]);
    ir_.CreateBr(getCopy(first));
    // In order, so that a constant is known before the blocks that use it are emitted.
    while (!unemitted_.empty()) {
      const auto [place, copy] = unemitted_.extract(unemitted_.begin()).value();
      emitBlock(*frontiers_.getBlocks()[place], copy);
    }
    warp_.finish();
  }

private:
  BasicBlock *getCopy(BasicBlock *block, Copy copy = Copy::Masked) {
    if (block == frontiers_.getExit() || (geometry_.hasWholeVectors() && frontiers_.isEmpty(block)))
      copy = Copy::Full;
    const std::pair key(frontiers_.getPlace(block), copy);
    BasicBlock *&emitted = copies_[key];
    if (!emitted) {
      emitted = addBlock(ir_, block->getName() + (copy == Copy::Full ? ".full" : ".masked"));
      unemitted_.insert(key);
    }
    return emitted;
  }

  Value *getWaiting(BasicBlock *block) { return ir_.CreateLoad(ir_.getInt32Ty(), waiting_[block]); }
  void clearWaiting(BasicBlock *block) { ir_.CreateStore(ir_.getInt32(0), waiting_[block]); }

  /// The lanes that wait at other blocks and still have work to do.
  Value *getLanesElsewhere(BasicBlock &block) {
    Value *lanes = ir_.getInt32(0);
    for (BasicBlock *other : frontiers_.getUnfinished(&block))
      lanes = warp_.isFull() ? lanes : ir_.CreateOr(getWaiting(other), lanes);
    return lanes;
  }

  /// Tells LLVM that no lanes wait at a block, or its variables would seem to live on.
  void forgetArrivals(BasicBlock *block) {
    if (!waitedAt_.contains(block))
      return;
    clearWaiting(block);
    for (PHINode &phi : block->phis())
      for (Value **variable : arriving_[&phi].getParts())
        ir_.CreateStore(PoisonValue::get(cast<AllocaInst>(*variable)->getAllocatedType()),
                        *variable);
  }

  void emitBlock(BasicBlock &block, Copy copy) {
    ir_.SetInsertPoint(copies_[{frontiers_.getPlace(&block), copy}]);
    if (&block == frontiers_.getExit()) {
      ir_.CreateRetVoid();
      return;
    }
    warp_.beginBlock(copy == Copy::Full ? ir_.getInt32(UINT32_MAX) : getWaiting(&block));
    clearWaiting(&block);
    for (PHINode &phi : block.phis())
      warp_.define(phi, warp_.load(arriving_[&phi]));
    if (const Loop *loop = warp_.analysis.loops.getLoopFor(&block);
        loop && loop->getHeader() == &block) {
      warp_.forget([loop](const Instruction &value) { return loop->contains(&value); });
      for (BasicBlock *inner : loop->blocks())
        forgetArrivals(inner);
    }
    const CallInst *barrier = getBarrier(block);
    for (Instruction &instruction : make_range(block.getFirstNonPHIIt(), std::prev(block.end())))
      if (&instruction == barrier)
        return emitBarrier(cast<CallInst>(instruction));
      else
        emitInstruction(instruction);
    emitBranch(*cast<BranchInst>(block.getTerminator()));
  }

  void emitInstruction(Instruction &instruction) {
    const Primitive primitive = getPrimitive(&instruction);
    if (hasMask(primitive))
      checks_.check(cast<CallInst>(instruction), getLanesElsewhere(*instruction.getParent()));
    if (involvesOtherThreads(primitive))
      emitWarpOperation(warp_, cast<CallInst>(instruction));
    else if (isa<LoadInst, StoreInst>(instruction))
      memory_.emit(instruction);
    else if (auto *update = dyn_cast<AtomicRMWInst>(&instruction))
      emitAtomic(warp_, *update);
    else if (isa<FenceInst>(instruction))
      emitCopy(ir_, instruction, {});
    else if (isPure(instruction) && !instruction.getType()->isVoidTy())
      emitArithmetic(warp_, instruction);
    else if (Value *results = emitForEachLane(warp_, instruction))
      warp_.defineVector(instruction, results);
  }

  /// Has `lanes` of the active ones wait at `target`, with their values for its phis.
  void send(BasicBlock &from, BasicBlock *target, Value *lanes) {
    const bool joins = !warp_.isFull() && frontiers_.mayWaitAt(&from, target);
    for (PHINode &phi : target->phis()) {
      WarpValue value =
          warp_.convert(phi.getIncomingValueForBlock(&from), warp_.analysis.getPattern(&phi));
      WarpValue &variables = arriving_[&phi];
      if (joins)
        value.vector = warp_.blend(warp_.toBits(lanes), value.vector, warp_.load(variables).vector);
      for (const auto [part, variable] : zip_equal(value.getParts(), variables.getParts()))
        ir_.CreateStore(*part, *variable);
    }
    ir_.CreateStore(joins ? ir_.CreateOr(getWaiting(target), lanes) : lanes, waiting_[target]);
  }

  void jumpToEarliest(ArrayRef<BasicBlock *> candidates) {
    for (BasicBlock *candidate : candidates.drop_back()) {
      BasicBlock *otherwise = addBlock(ir_, "skip");
      ir_.CreateCondBr(ir_.CreateIsNotNull(getWaiting(candidate)), getCopy(candidate), otherwise);
      ir_.SetInsertPoint(otherwise);
    }
    ir_.CreateBr(getCopy(candidates.back()));
  }

  void sendAll(BasicBlock &from, BasicBlock *target) {
    send(from, target, warp_.mask);
    if (warp_.isFull())
      ir_.CreateBr(getCopy(target, Copy::Full));
    else
      jumpToEarliest(frontiers_.getNext(&from, target));
  }

  /// Leaves the builder where the condition is false.
  void sendAllIf(Value *condition, BasicBlock &from, BasicBlock *target) {
    BasicBlock *taken = addBlock(ir_, "taken"), *otherwise = addBlock(ir_, "untaken");
    ir_.CreateCondBr(condition, taken, otherwise);
    ir_.SetInsertPoint(taken);
    sendAll(from, target);
    ir_.SetInsertPoint(otherwise);
  }

  void emitBranch(BranchInst &branch) {
    BasicBlock &from = *branch.getParent();
    const SmallVector<BasicBlock *, 2> targets(successors(&from));
    if (!frontiers_.diverges(&from)) {
      if (branch.isConditional())
        sendAllIf(warp_.getLane(branch.getCondition()), from, targets.front());
      return sendAll(from, targets.back());
    }
    const bool hasCopies = warp_.isFull() && copiesBranches_;
    const std::optional<RangeTest> range =
        hasCopies ? emitRangeTest(warp_, branch.getCondition()) : std::nullopt;
    if (range) {
      sendAllIf(range->holdsInAll, from, targets[0]);
      sendAllIf(range->holdsInNone, from, targets[1]);
    }
    Value *taken = warp_.getLanesWhere(branch.getCondition());
    const bool testsFirst = hasCopies && !range;
    if (testsFirst) {
      sendAllIf(ir_.CreateICmpEQ(taken, warp_.mask), from, targets[0]);
      sendAllIf(ir_.CreateIsNull(taken), from, targets[1]);
    }
    send(from, targets[0], taken);
    send(from, targets[1], ir_.CreateXor(warp_.mask, taken));
    SmallVector<BasicBlock *> next = frontiers_.getNext(&from, targets);
    if (warp_.isFull())
      erase_if(next, [&](BasicBlock *block) { return !is_contained(targets, block); });
    jumpToEarliest(ArrayRef(next).take_front(testsFirst ? 1 : next.size()));
  }

  void emitBarrier(CallInst &barrier) {
    BasicBlock &from = *barrier.getParent();
    checks_.check(barrier, nullptr);
    Value *votes = ir_.getInt32(0);
    if (Value *predicate = barrier.getArgOperand(1); !isZero(predicate)) {
      Value *lanes = warp_.toLanes(ir_.CreateIsNotNull(warp_.getVector(predicate)));
      votes = ir_.CreateUnaryIntrinsic(Intrinsic::ctpop, ir_.CreateAnd(lanes, warp_.mask));
    }
    Value *arguments[] = {ir_.getInt32(getSelector(&barrier)), warp_.mask, votes};
    BasicBlock *after = from.getSingleSuccessor();
    ir_.CreateStore(warp_.mask, waiting_[after]);
    BasicBlock *&resume = resumes_[&barrier];
    const bool isFirstCopy = !resume;
    resume = isFirstCopy ? addBlock(ir_, "resume") : resume;

    if (Value *elsewhere = getLanesElsewhere(from); !isZero(elsewhere)) {
      BasicBlock *fork = addBlock(ir_, "fork"), *rest = addBlock(ir_, "rest"),
                 *all = addBlock(ir_, "suspend");
      ir_.CreateCondBr(ir_.CreateIsNotNull(elsewhere), fork, all);
      ir_.SetInsertPoint(fork);
      ir_.CreateCondBr(emit(ir_, Primitive::Fork, arguments), resume, rest);
      ir_.SetInsertPoint(rest);
      clearWaiting(after);
      checks_.noteSetAside();
      jumpToEarliest(frontiers_.getUnfinished(&from));
      ir_.SetInsertPoint(all);
    }
    emit(ir_, Primitive::Suspend, arguments);
    ir_.CreateBr(resume);
    if (isFirstCopy)
      emitResume(barrier, resume);
  }

  void emitResume(CallInst &barrier, BasicBlock *resume) {
    ir_.SetInsertPoint(resume);
    const DominatorTree &dominators = warp_.analysis.dominators;
    warp_.forget([&dominators, &barrier](const Instruction &value) {
      return !dominators.dominates(&value, &barrier);
    });
    for (BasicBlock *block : waitedAt_)
      forgetArrivals(block);
    checks_.reset();
    if (!barrier.use_empty())
      warp_.defineUniform(barrier, emit(ir_, Primitive::Votes));
    BasicBlock *after = barrier.getParent()->getSingleSuccessor();
    if (copiesBranches_ && !frontiers_.isEmpty(after))
      ir_.CreateCondBr(ir_.CreateICmpEQ(getWaiting(after), ir_.getInt32(UINT32_MAX)),
                       getCopy(after, Copy::Full), getCopy(after));
    else
      ir_.CreateBr(getCopy(after));
  }

  WarpBuilder &warp_;
  Builder &ir_;
  Function &function_;
  const Frontiers &frontiers_;
  MemoryEmitter memory_;
  MeetingChecks checks_;
  const Geometry &geometry_;
  const bool copiesBranches_;

  DenseMap<BasicBlock *, AllocaInst *> waiting_;
  DenseMap<PHINode *, WarpValue> arriving_; ///< Variables, with the values of the waiting lanes.
  SetVector<BasicBlock *> waitedAt_;        ///< The blocks that are in some frontier.
  std::map<std::pair<unsigned, Copy>, BasicBlock *> copies_;
  std::set<std::pair<unsigned, Copy>> unemitted_;
  std::map<CallInst *, BasicBlock *> resumes_;
};

} // namespace

void emitWarpCode(Function &source, Function &result, const WarpAnalysis &analysis,
                  const Geometry &geometry, const Target &target) {
  WarpBuilder warp(result, analysis, target);
  warp.favoursSpeed = geometry.knowsShape();
  warp.ir.SetInsertPoint(BasicBlock::Create(result.getContext(), "entry", &result));
  ControlFlowEmitter(warp, geometry, source.getInstructionCount() <= maxSizeForCopies).run();
}

} // namespace streamexecutor::compiler
