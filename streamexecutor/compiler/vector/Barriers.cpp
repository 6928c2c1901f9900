#include "compiler/vector/Barriers.h"

#include "compiler/cpu/Entry.h"
#include "compiler/cpu/Runtime.h"
#include "compiler/passes/Primitives.h"
#include "compiler/vector/Frames.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace streamexecutor::compiler {
namespace {

constexpr unsigned maxGroups = 1024;

/// The Suspend or Fork in a block, or null.
CallInst *findWait(BasicBlock &block) {
  for (Instruction &instruction : block)
    if (is_contained({Primitive::Suspend, Primitive::Fork}, getPrimitive(&instruction)))
      return cast<CallInst>(&instruction);
  return nullptr;
}

class Scheduler {
public:
  Scheduler(Function &function, const Geometry &geometry, Code &code)
      : function_(function), geometry_(geometry), code_(code), ir_(function.getContext()) {}

  void run(ArrayRef<CallInst *> waits) {
    // The code before the first barrier is resumed too, as barrier 0.
    BasicBlock *prologue = &function_.getEntryBlock();
    starts_.insert(prologue->splitBasicBlock(prologue->getFirstNonPHIOrDbgOrAlloca(), "begin"));
    SmallVector<std::uint32_t> lines{0};
    for (CallInst *wait : waits)
      if (starts_.insert(wait->getParent()->getTerminator()->getSuccessor(0)))
        lines.push_back(getSelector(wait));
    code_.frameBytes = keepValuesInFrames(function_, starts_.getArrayRef().drop_front());

    prologue->getTerminator()->eraseFromParent();
    ir_.SetInsertPoint(prologue);
    groups_ = addVariable(function_, ArrayType::get(ir_.getInt8Ty(), maxGroups * sizeof(Group)),
                          "groups");
    groups_->setAlignment(Align(alignof(Group)));
    frames_ = emit(ir_, Pointer::Frame);
    privates_ = emit(ir_, Pointer::Private);
    for (AllocaInst **variable :
         {&count_, &state_, &any_, &all_, &isMixed_, &votes_, &lastVotes_}) {
      variables_.push_back(*variable = addVariable(function_, ir_.getInt32Ty()));
      ir_.CreateStore(ir_.getInt32(0), *variable);
    }
    ir_.CreateStore(geometry_.emitVectorCount(ir_), count_);
    for (std::size_t i = 0; i < starts_.size(); ++i)
      rounds_.push_back(addBlock(ir_, "round"));
    ir_.CreateBr(rounds_[0]);
    for (unsigned barrier = 0; barrier < starts_.size(); ++barrier)
      emitRound(barrier);
    emitSlowChoice(lines);

    EliminateUnreachableBlocks(function_);
    DominatorTree dominators(function_);
    PromoteMemToReg(variables_, dominators);
  }

private:
  Value *get(AllocaInst *variable) { return ir_.CreateLoad(ir_.getInt32Ty(), variable); }
  void update(AllocaInst *variable, Instruction::BinaryOps code, Value *operand) {
    ir_.CreateStore(ir_.CreateBinOp(code, get(variable), operand), variable);
  }
  Value *getItem(Value *array, Value *index, std::uint64_t bytes, std::uint64_t offset = 0) {
    Value *start = ir_.CreateNUWMul(ir_.CreateZExt(index, ir_.getInt64Ty()), ir_.getInt64(bytes));
    return ir_.CreateInBoundsPtrAdd(ir_.CreateInBoundsPtrAdd(array, start), ir_.getInt64(offset));
  }
  Value *getField(Value *group, std::size_t offset) {
    return getItem(groups_, group, sizeof(Group), offset);
  }
  bool mayFork() const { return (code_.flags & MayFork) != 0; }

  /// What a round's copy of the code knows of the group that it runs.
  struct Turn {
    Value *group, *warp, *frame, *privates, *parity;
    BasicBlock *end;
    SetVector<unsigned> reached; ///< The barriers that it can come to.
  };

  void emitRound(unsigned barrier) {
    ir_.SetInsertPoint(rounds_[barrier]);
    ir_.CreateStore(ir_.getInt32(0), any_);
    ir_.CreateStore(ir_.getInt32(UINT32_MAX), all_);
    Value *state = get(state_), *count = get(count_);
    Turn turn{};
    turn.parity = ir_.CreateAnd(ir_.CreateNot(state), 1);
    BasicBlock *header = addBlock(ir_, "group"), *body = addBlock(ir_, "turn");
    turn.end = addBlock(ir_, "turn.end");
    ir_.CreateBr(header);

    ir_.SetInsertPoint(header);
    PHINode *group = ir_.CreatePHI(ir_.getInt32Ty(), 2);
    group->addIncoming(ir_.getInt32(0), rounds_[barrier]);
    turn.warp = turn.group = group;
    Value *isHere = ir_.getTrue();
    if (barrier == 0) {
      ir_.CreateStore(group, getField(group, offsetof(Group, warp)));
    } else {
      isHere = ir_.CreateICmpEQ(
          ir_.CreateLoad(ir_.getInt32Ty(), getField(group, offsetof(Group, state))), state);
      if (mayFork())
        turn.warp = ir_.CreateLoad(ir_.getInt32Ty(), getField(group, offsetof(Group, warp)));
    }
    ir_.CreateCondBr(isHere, body, turn.end);
    ir_.SetInsertPoint(body);
    turn.frame = getItem(frames_, group, code_.frameBytes);
    turn.privates = getItem(privates_, turn.warp, code_.privateBytes);
    copyCode(starts_[barrier], turn);

    ir_.SetInsertPoint(turn.end);
    Value *next = ir_.CreateNUWAdd(group, ir_.getInt32(1));
    group->addIncoming(next, turn.end);
    BasicBlock *after = addBlock(ir_, "round.end");
    ir_.CreateCondBr(ir_.CreateICmpNE(next, count), header, after);
    ir_.SetInsertPoint(after);
    emitChoice(turn);
  }

  /// Copies all that can be reached from `start` without waiting, and branches to it.
  void copyCode(BasicBlock *start, Turn &turn) {
    SetVector<BasicBlock *> blocks;
    blocks.insert(start);
    for (std::size_t i = 0; i < blocks.size(); ++i) // NOLINT(modernize-loop-convert)
      for (BasicBlock *next : successors(blocks[i]))
        if (!starts_.contains(next))
          blocks.insert(next);
    ValueToValueMapTy copies;
    SmallVector<BasicBlock *> copied;
    for (BasicBlock *block : blocks) {
      copied.push_back(CloneBasicBlock(block, copies, "", &function_));
      copies[block] = copied.back();
      for (PHINode &phi : copied.back()->phis())
        phi.removeIncomingValueIf(
            [&](unsigned i) { return !blocks.contains(phi.getIncomingBlock(i)); }, false);
    }
    remapInstructionsInBlocks(copied, copies);
    ir_.CreateBr(copied[0]);
    for (const auto [original, copy] : zip(blocks, copied)) {
      for (Instruction &instruction : make_early_inc_range(*copy))
        if (Value *own = findOwnValue(instruction, turn))
          replace(&instruction, own);
      ir_.SetInsertPoint(copy->getTerminator());
      if (CallInst *wait = findWait(*copy))
        emitWait(*wait, find(starts_, *succ_begin(original)) - starts_.begin(), turn);
      else if (isa<ReturnInst>(copy->getTerminator()))
        endTurn(ir_.getInt32(0), turn);
    }
  }

  Value *findOwnValue(Instruction &instruction, const Turn &turn) {
    if (getPrimitive(&instruction) == Primitive::Votes)
      return Builder(&instruction).CreateLoad(ir_.getInt32Ty(), lastVotes_);
    return isIndex(&instruction, Index::Warp)          ? turn.warp
           : isPointer(&instruction, Pointer::Frame)   ? turn.frame
           : isPointer(&instruction, Pointer::Private) ? turn.privates
                                                       : nullptr;
  }

  void jumpInsteadOfTerminator(BasicBlock *target) {
    Instruction *old = ir_.GetInsertBlock()->getTerminator();
    ir_.CreateBr(target);
    old->eraseFromParent();
  }

  void endTurn(Value *state, const Turn &turn) {
    ir_.CreateStore(state, getField(turn.group, offsetof(Group, state)));
    jumpInsteadOfTerminator(turn.end);
  }

  void emitWait(CallInst &wait, unsigned barrier, Turn &turn) {
    turn.reached.insert(barrier);
    Value *state = ir_.CreateOr(turn.parity, 2 * barrier);
    update(any_, Instruction::Or, state);
    update(all_, Instruction::And, state);
    update(votes_, Instruction::Add, wait.getArgOperand(2));
    if (getPrimitive(&wait) == Primitive::Suspend) {
      ir_.CreateStore(wait.getArgOperand(1), getField(turn.group, offsetof(Group, lanes)));
      endTurn(state, turn);
    } else {
      // The waiting lanes become a new group, with a copy of the frame.
      Value *added = get(count_);
      update(count_, Instruction::Add, ir_.getInt32(1));
      ir_.CreateStore(ir_.getInt32(1), isMixed_);
      ir_.CreateStore(state, getField(added, offsetof(Group, state)));
      ir_.CreateStore(wait.getArgOperand(1), getField(added, offsetof(Group, lanes)));
      ir_.CreateStore(turn.warp, getField(added, offsetof(Group, warp)));
      ir_.CreateMemCpy(getItem(frames_, added, code_.frameBytes), Align(64), turn.frame, Align(64),
                       code_.frameBytes);
      jumpInsteadOfTerminator(ir_.GetInsertBlock()->getTerminator()->getSuccessor(1));
    }
    wait.eraseFromParent();
  }

  /// Goes to the round of `state`. If that lets a barrier's threads through, its votes are
  /// complete.
  SwitchInst *emitSwitch(Value *state, Value *passesBarrier, BasicBlock *otherwise) {
    ir_.CreateStore(state, state_);
    Value *votes = get(votes_);
    ir_.CreateStore(ir_.CreateSelect(passesBarrier, votes, get(lastVotes_)), lastVotes_);
    ir_.CreateStore(ir_.CreateSelect(passesBarrier, ir_.getInt32(0), votes), votes_);
    return ir_.CreateSwitch(ir_.CreateLShr(state, 1), otherwise);
  }

  void emitChoice(const Turn &turn) {
    if (!slow_) {
      slow_ = addBlock(ir_, "mixed");
      done_ = addBlock(ir_, "done");
      Builder(done_).CreateRetVoid();
    }
    // No state is zero, so `any` is within `all` only if the groups agree or none is left.
    Value *any = get(any_);
    Value *disagree = ir_.CreateOr(ir_.CreateAnd(any, ir_.CreateNot(get(all_))), get(isMixed_));
    BasicBlock *agreed = addBlock(ir_, "agreed");
    ir_.CreateCondBr(ir_.CreateIsNull(disagree), agreed, slow_,
                     MDBuilder(ir_.getContext()).createLikelyBranchWeights());
    ir_.SetInsertPoint(agreed);
    SwitchInst *next = emitSwitch(any, ir_.getTrue(), done_);
    for (const unsigned barrier : turn.reached)
      next->addCase(ir_.getInt32(barrier), rounds_[barrier]);
  }

  void emitSlowChoice(ArrayRef<std::uint32_t> lines) {
    ir_.SetInsertPoint(slow_);
    ir_.CreateStore(ir_.getInt32(1), isMixed_);
    Constant *list = ConstantDataArray::get(ir_.getContext(), lines);
    auto *table = new GlobalVariable(*function_.getParent(), list->getType(), true,
                                     GlobalValue::PrivateLinkage, list, "lines");
    Value *current = get(state_);
    Value *state = emitRuntimeCall(ir_, ir_.getInt32Ty(), offsetof(Context, chooseGroups),
                                   {groups_, get(count_), current, table});
    SwitchInst *next =
        emitSwitch(state, ir_.CreateTrunc(ir_.CreateXor(state, current), ir_.getInt1Ty()), done_);
    for (unsigned barrier = 1; barrier < rounds_.size(); ++barrier)
      next->addCase(ir_.getInt32(barrier), rounds_[barrier]);
  }

  Function &function_;
  const Geometry &geometry_;
  Code &code_;
  Builder ir_;
  SetVector<BasicBlock *> starts_; ///< By the barrier's number, as are the rounds.
  SmallVector<BasicBlock *> rounds_;
  BasicBlock *slow_ = nullptr, *done_ = nullptr;
  AllocaInst *groups_ = nullptr;
  Value *frames_ = nullptr, *privates_ = nullptr;

  SmallVector<AllocaInst *> variables_;
  AllocaInst *count_ = nullptr;   ///< Of groups.
  AllocaInst *state_ = nullptr;   ///< Of the groups that this round runs.
  AllocaInst *any_ = nullptr;     ///< The bits of the states that it has left groups in: in any,
  AllocaInst *all_ = nullptr;     ///< and in all.
  AllocaInst *isMixed_ = nullptr; ///< Whether groups have been at different barriers, or forked.
  AllocaInst *votes_ = nullptr, *lastVotes_ = nullptr;
};

} // namespace

Code runVectorsInTurn(Function &function, const Geometry &geometry, std::uint64_t privateBytes) {
  Code code{nullptr, geometry.getLayout(), 0, privateBytes, 0};
  SmallVector<CallInst *> waits;
  for (BasicBlock &block : function)
    if (CallInst *wait = findWait(block)) {
      waits.push_back(wait);
      code.flags |= getPrimitive(wait) == Primitive::Fork ? HasBarriers | MayFork : HasBarriers;
    }
  if (waits.empty())
    replaceAll(function, Index::Warp,
               wrapInLoop(function, [&](Builder &ir) { return geometry.emitVectorCount(ir); }));
  else
    Scheduler(function, geometry, code).run(waits);
  return code;
}

} // namespace streamexecutor::compiler
