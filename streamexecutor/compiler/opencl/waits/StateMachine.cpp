#include "compiler/opencl/waits/StateMachine.h"

#include "compiler/opencl/Builtins.h"
#include "compiler/opencl/waits/Blocks.h"

namespace streamexecutor::compiler::opencl {
namespace {

/// As device/opencl/Schedule.cl calls it.
StringRef getRequestName(Primitive primitive) {
  switch (primitive) {
  case Primitive::Barrier:
    return "SE_BARRIER";
  case Primitive::Shuffle:
    return "SE_SHUFFLE";
  case Primitive::Ballot:
    return "SE_BALLOT";
  case Primitive::Match:
    return "SE_MATCH";
  case Primitive::Yield:
    return "SE_YIELD";
  default:
    return "SE_STEP";
  }
}

/// In the order of the code. A step is added at the end of each loop with a wait. Lanes then meet
/// again for each turn, and the code between waits has no loop that can be entered in the middle,
/// which drivers get wrong.
SmallVector<CallInst *> listWaitsWithSteps(const Divergence &divergence) {
  SmallVector<CallInst *> waits, added;
  for (BasicBlock *block : divergence.frontiers.getBlocks()) {
    if (CallInst *wait = getWait(*block))
      waits.push_back(wait);
    const Loop *loop = divergence.loops.getLoopFor(block);
    if (loop && loop->isLoopLatch(block) && !waits.empty() &&
        divergence.frontiers.getPlace(waits.back()->getParent()) >
            divergence.frontiers.getPlace(loop->getHeader())) {
      Builder ir(block->getTerminator());
      waits.push_back(added.emplace_back(emit(ir, Primitive::Step)));
    }
  }
  for (CallInst *step : added)
    isolate(*step);
  return waits;
}

class MachineBuilder {
public:
  MachineBuilder(Function &kernel, unsigned maxThreads)
      : kernel_(kernel), ir_(kernel.getContext()),
        // A Request for each thread, and one more for the outcome of a round.
        requests_(addLocalArray(kernel, 64, 2 * (maxThreads + 1))) {}

  void run(ArrayRef<CallInst *> waits, BasicBlock *exit, FailureSites &failures) {
    BasicBlock *entry = &kernel_.getEntryBlock();
    BasicBlock *start = entry->splitBasicBlock(entry->getFirstNonPHIOrDbgOrAlloca(), "start");
    BasicBlock *round = BasicBlock::Create(ir_.getContext(), "round", &kernel_, start);
    ir_.SetInsertPoint(entry->getTerminator());
    emitCall("se_schedule_start($0)", ir_.getVoidTy());
    entry->getTerminator()->setSuccessor(0, round);
    meeting_ = addBlock(ir_, "meeting");

    ir_.SetInsertPoint(round);
    SwitchInst *resume =
        ir_.CreateSwitch(emitCall("se_schedule_find_resume($0)", ir_.getInt32Ty()), meeting_);
    resume->addCase(ir_.getInt32(0), start);
    const std::size_t earlierFailures = failures.size();
    for (const auto &[index, wait] : enumerate(waits)) {
      failures.push_back(
          {describePlace(*wait),
           "a barrier can never complete, since other threads of the block wait elsewhere"});
      resume->addCase(ir_.getInt32(index + 1), suspendAt(*wait, index + 1));
    }

    exit->getTerminator()->eraseFromParent();
    ir_.SetInsertPoint(exit);
    emitCall("se_schedule_post($0, SE_DONE, 0, 0, 0, 0)", ir_.getVoidTy());
    ir_.CreateBr(meeting_);
    emitMeeting(round, earlierFailures);
  }

private:
  /// The first argument is the thread's own request.
  Value *emitCall(const Twine &pattern, Type *result, SmallVector<Value *> arguments = {}) {
    Type *request = ArrayType::get(ir_.getInt64Ty(), 2);
    arguments.insert(arguments.begin(), ir_.CreateGEP(request, requests_, emitRank(ir_)));
    return emitBuiltin(ir_, pattern, result, arguments, Effects::Memory);
  }

  /// Gives the block at which the thread goes on.
  BasicBlock *suspendAt(CallInst &wait, unsigned state) {
    const Primitive primitive = getPrimitive(&wait);
    BasicBlock *block = wait.getParent(), *resume = block->splitBasicBlock(&wait, "released");
    block->getTerminator()->setSuccessor(0, meeting_);
    ir_.SetInsertPoint(block->getTerminator());
    const auto get = [&](bool exists, unsigned argument) {
      return exists ? wait.getArgOperand(argument) : ir_.getInt32(0);
    };
    emitCall("se_schedule_post($0, " + getRequestName(primitive) + ", $1, $2, $3, $4)",
             ir_.getVoidTy(),
             {ir_.getInt32(state), get(hasMask(primitive), 1),
              hasMask(primitive) ? get(true, 2) : get(primitive == Primitive::Barrier, 1),
              get(primitive == Primitive::Shuffle, 3)});
    ir_.SetInsertPoint(&wait);
    replace(&wait,
            wait.use_empty() ? nullptr : emitCall("se_schedule_get_result($0)", ir_.getInt32Ty()));
    return resume;
  }

  void emitMeeting(BasicBlock *round, std::size_t earlierFailures) {
    ir_.SetInsertPoint(meeting_);
    emitBarrier(ir_);
    emitBuiltin(ir_, "if ($2 == 0) se_schedule_round($0, $1)", ir_.getVoidTy(),
                {requests_, emitThreadCount(ir_), emitRank(ir_)}, Effects::Memory);
    emitBarrier(ir_);
    BasicBlock *end = addBlock(ir_, "end"), *stuck = addBlock(ir_, "stuck"),
               *exit = addBlock(ir_, "exit");
    CallInst *goesOn = emitBuiltin(ir_, "se_schedule_goes_on($0, $1)", ir_.getInt1Ty(),
                                   {requests_, emitThreadCount(ir_)}, Effects::Memory);
    ir_.CreateCondBr(markUniform(goesOn), round, end);
    ir_.SetInsertPoint(end);
    Value *state = emitCall("se_schedule_get_state($0)", ir_.getInt32Ty());
    ir_.CreateCondBr(ir_.CreateIsNotNull(state), stuck, exit);
    ir_.SetInsertPoint(stuck);
    emitFailure(ir_, ir_.CreateAdd(state, ir_.getInt32(earlierFailures)));
    ir_.CreateBr(exit);
    Builder(exit).CreateRetVoid();
  }

  Function &kernel_;
  Builder ir_;
  GlobalVariable *const requests_;
  BasicBlock *meeting_ = nullptr;
};

} // namespace

void buildStateMachine(Function &kernel, const Divergence &divergence, unsigned maxThreads,
                       FailureSites &failures) {
  const SmallVector<CallInst *> waits = listWaitsWithSteps(divergence);
  demoteValues(kernel);
  MachineBuilder(kernel, maxThreads).run(waits, divergence.frontiers.getExit(), failures);
}

} // namespace streamexecutor::compiler::opencl
