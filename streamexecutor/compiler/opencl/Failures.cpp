#include "compiler/opencl/Failures.h"

#include "compiler/opencl/Builtins.h"
#include "compiler/passes/Primitives.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace streamexecutor::compiler::opencl {
namespace {

constexpr StringRef failurePattern = "se_fail(se_failure, $0, $1, $2, $3, $4, $5, $6, $7, $8)";

FailureSite describeFailure(const CallInst &call) {
  if (!endsLaunch(getPrimitive(&call)))
    return {describePlace(call), "the kernel reached a trap"};
  const auto read = [&](unsigned argument) {
    StringRef text;
    getConstantStringInfo(call.getArgOperand(argument), text);
    return text.str();
  };
  const auto *line = dyn_cast<ConstantInt>(call.getArgOperand(1));
  return {line ? read(0) + ":" + std::to_string(line->getZExtValue()) : describePlace(call),
          getPrimitive(&call) == Primitive::Fail ? read(2) + read(3) : ""};
}

} // namespace

void lowerFailures(Function &kernel, FailureSites &sites) {
  for (CallInst *call : collect<CallInst>(kernel)) {
    if (!endsLaunch(getPrimitive(call)) && call->getIntrinsicID() != Intrinsic::trap)
      continue;
    sites.push_back(describeFailure(*call));
    BasicBlock *block = call->getParent();
    block->splitBasicBlock(call);
    block->getTerminator()->eraseFromParent();
    Builder ir(block);
    emitFailure(ir, ir.getInt32(sites.size()),
                getPrimitive(call) == Primitive::Overrun ? call->getArgOperand(2) : nullptr);
    ir.CreateRetVoid();
  }
  EliminateUnreachableBlocks(kernel);
}

void emitFailure(Builder &ir, Value *siteNumber, Value *overrun) {
  SmallVector<Value *> arguments{siteNumber};
  for (const Index first : {Index::Block, Index::Thread})
    for (const unsigned axis : {0, 1, 2})
      arguments.push_back(emit(ir, first + axis));
  arguments.push_back(overrun ? ir.CreateTrunc(overrun, ir.getInt32Ty()) : ir.getInt32(0));
  arguments.push_back(overrun ? cast<Value>(emit(ir, Index::SharedBytes)) : ir.getInt32(0));
  emitBuiltin(ir, failurePattern, ir.getVoidTy(), arguments, Effects::Memory);
}

bool mayFail(Function &kernel) {
  return any_of(collect<CallInst>(kernel),
                [](const CallInst *call) { return getPattern(*call) == failurePattern; });
}

} // namespace streamexecutor::compiler::opencl
