#include "compiler/opencl/legalize/Legalize.h"

#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace streamexecutor::compiler::opencl {
namespace {

/// Whether OpenCL, or device/opencl/Atomic.cl, has it.
bool hasBuiltin(const AtomicRMWInst &update) {
  using Update = AtomicRMWInst;
  const Update::BinOp operation = update.getOperation();
  if (update.getType()->isIntegerTy(32))
    return operation <= Update::UMin && operation != Update::Nand;
  if (update.getType()->isIntegerTy(64))
    return is_contained({Update::Xchg, Update::Add, Update::Sub}, operation);
  return operation == Update::FAdd;
}

/// Gives the old value. One of 1 or 2 bytes is changed within the word that holds it.
Value *emitUpdateLoop(Builder &ir, Value *address, Type *type,
                      function_ref<Value *(Value *)> change) {
  const unsigned bits = ir.GetInsertBlock()->getModule()->getDataLayout().getTypeSizeInBits(type);
  Type *part = ir.getIntNTy(bits), *word = ir.getIntNTy(std::max(bits, 32U));
  Value *shift = ConstantInt::get(word, 0);
  if (bits < 32) {
    Value *bytes = ir.CreateAnd(ir.CreatePtrToInt(address, ir.getInt64Ty()), 3);
    address = ir.CreatePtrAdd(address, ir.CreateNeg(bytes));
    shift = ir.CreateShl(ir.CreateTrunc(bytes, word), 3);
  }
  Value *first = ir.CreateLoad(word, address, true);
  BasicBlock *before = ir.GetInsertBlock(), *after = before->splitBasicBlock(ir.GetInsertPoint());
  BasicBlock *loop = BasicBlock::Create(ir.getContext(), "retry", after->getParent(), after);
  before->getTerminator()->setSuccessor(0, loop);

  ir.SetInsertPoint(loop);
  PHINode *expected = ir.CreatePHI(word, 2);
  Value *oldBits = ir.CreateTrunc(ir.CreateLShr(expected, shift), part);
  Value *old = ir.CreateBitOrPointerCast(oldBits, type);
  Value *flips = ir.CreateXor(oldBits, ir.CreateBitOrPointerCast(change(old), part));
  Value *swap = ir.CreateAtomicCmpXchg(
      address, expected, ir.CreateXor(expected, ir.CreateShl(ir.CreateZExt(flips, word), shift)),
      {}, AtomicOrdering::Monotonic, AtomicOrdering::Monotonic);
  expected->addIncoming(first, before);
  expected->addIncoming(ir.CreateExtractValue(swap, 0), loop);
  ir.CreateCondBr(ir.CreateExtractValue(swap, 1), after, loop);
  ir.SetInsertPoint(after, after->begin());
  return old;
}

} // namespace

void expandAtomics(Function &function) {
  for (AtomicCmpXchgInst *swap : collect<AtomicCmpXchgInst>(function)) {
    Value *expected = swap->getCompareOperand();
    if (expected->getType()->isIntegerTy(32) || expected->getType()->isIntegerTy(64))
      continue;
    Builder ir(swap);
    Value *old = emitUpdateLoop(ir, swap->getPointerOperand(), expected->getType(), [&](Value *x) {
      return ir.CreateSelect(ir.CreateICmpEQ(x, expected), swap->getNewValOperand(), x);
    });
    Value *pair = ir.CreateInsertValue(PoisonValue::get(swap->getType()), old, 0);
    replace(swap, ir.CreateInsertValue(pair, ir.CreateICmpEQ(old, expected), 1));
  }
  for (AtomicRMWInst *update : collect<AtomicRMWInst>(function))
    if (Builder ir(update); !hasBuiltin(*update))
      replace(update,
              emitUpdateLoop(ir, update->getPointerOperand(), update->getType(), [&](Value *x) {
                return buildAtomicRMWValue(update->getOperation(), ir, x, update->getValOperand());
              }));
}

} // namespace streamexecutor::compiler::opencl
