#include "compiler/passes/Rounding.h"

namespace streamexecutor::compiler {
namespace {

void fuse(BinaryOperator &sum) {
  const bool subtracts = sum.getOpcode() == Instruction::FSub;
  if ((!subtracts && sum.getOpcode() != Instruction::FAdd) || !sum.hasAllowContract())
    return;
  for (const unsigned side : {0, 1}) {
    auto *product = dyn_cast<BinaryOperator>(sum.getOperand(side));
    if (!product || product->getOpcode() != Instruction::FMul || !product->hasAllowContract() ||
        !product->hasOneUse())
      continue;
    Builder ir(&sum);
    Value *operands[] = {product->getOperand(0), product->getOperand(1), sum.getOperand(1 - side)};
    if (Value *&negated = operands[side == 0 ? 2 : 0]; subtracts)
      negated = ir.CreateFNeg(negated);
    replace(&sum, ir.CreateIntrinsic(sum.getType(), Intrinsic::fma, operands));
    product->eraseFromParent();
    return;
  }
}

} // namespace

void settleRounding(Function &function, bool hasFma) {
  if (hasFma)
    for (BasicBlock &block : function)
      for (Instruction &instruction : make_early_inc_range(block))
        if (auto *sum = dyn_cast<BinaryOperator>(&instruction))
          fuse(*sum);
  for (Instruction *instruction : collect(function)) {
    if (isa<FPMathOperator>(instruction))
      instruction->copyFastMathFlags(FastMathFlags());
    // The device library puts these around what must not be fused.
    if (auto *call = dyn_cast<CallInst>(instruction);
        call && call->getCalledOperand()->getName().starts_with("__se_rounded_"))
      replace(call, call->getArgOperand(0));
  }
}

} // namespace streamexecutor::compiler
