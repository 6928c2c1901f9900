#include "compiler/opencl/waits/Blocks.h"

#include "compiler/opencl/Builtins.h"
#include "compiler/passes/AddressSpaces.h"

#include <llvm/Transforms/Utils/Local.h>

namespace streamexecutor::compiler::opencl {

SmallVector<CallInst *> findWaits(Function &kernel) {
  SmallVector<CallInst *> waits = collect<CallInst>(kernel);
  erase_if(waits, [](const CallInst *call) { return !involvesOtherThreads(getPrimitive(call)); });
  return waits;
}

void isolate(CallInst &wait) {
  wait.getParent()->splitBasicBlock(&wait, "wait")->splitBasicBlock(wait.getNextNode(), "resume");
}

CallInst *getWait(const BasicBlock &block) {
  for (const Instruction &instruction : block)
    if (involvesOtherThreads(getPrimitive(&instruction)))
      return const_cast<CallInst *>(cast<CallInst>(&instruction));
  return nullptr;
}

void demoteValues(Function &kernel) {
  SmallVector<AllocaInst *> variables;
  for (Instruction *instruction : collect(kernel))
    if (!isa<AllocaInst>(instruction) && any_of(instruction->users(), [&](const User *user) {
          return isa<PHINode>(user) ||
                 cast<Instruction>(user)->getParent() != instruction->getParent();
        }))
      variables.push_back(DemoteRegToStack(*instruction));
  for (PHINode *phi : collect<PHINode>(kernel))
    variables.push_back(DemotePHIToStack(phi));
  // A thread that has not set a variable never uses it. Poison tells LLVM that any value will do.
  Builder ir(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  for (AllocaInst *variable : variables)
    if (variable)
      ir.CreateStore(PoisonValue::get(variable->getAllocatedType()), variable);
}

GlobalVariable *addLocalArray(Function &kernel, unsigned bits, unsigned count) {
  Type *type = ArrayType::get(IntegerType::get(kernel.getContext(), bits), count);
  auto *array = new GlobalVariable(*kernel.getParent(), type, false, GlobalValue::InternalLinkage,
                                   UndefValue::get(type), "exchange");
  array->addAttribute(sharedAttribute);
  array->setAlignment(Align(8));
  return array;
}

AllocaInst *addThreadArray(Function &kernel, Type *element) {
  Builder ir(kernel.getEntryBlock().getTerminator());
  return ir.CreateAlloca(element, emitBuiltin(ir, "se_block_threads", ir.getInt32Ty(), {}));
}

Value *emitRank(Builder &ir) { return emitBuiltin(ir, "se_rank()", ir.getInt64Ty(), {}); }

bool isRank(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && getPattern(*call) == "se_rank()";
}

Value *emitThreadCount(Builder &ir) {
  Value *count = emit(ir, Index::BlockDim);
  for (const unsigned axis : {1, 2})
    count = ir.CreateNSWMul(count, emit(ir, Index::BlockDim + axis));
  return count;
}

} // namespace streamexecutor::compiler::opencl
