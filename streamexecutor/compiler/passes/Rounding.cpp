#include "compiler/passes/Rounding.h"

namespace streamexecutor::compiler {
namespace {

void fuse(BinaryOperator &sum, Intrinsic::ID fused) {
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
    replace(&sum, ir.CreateIntrinsic(sum.getType(), fused, operands));
    product->eraseFromParent();
    return;
  }
}

} // namespace

void settleRounding(Function &function, Intrinsic::ID fused) {
  if (fused != Intrinsic::not_intrinsic)
    for (BasicBlock &block : function)
      for (Instruction &instruction : make_early_inc_range(block))
        if (auto *sum = dyn_cast<BinaryOperator>(&instruction))
          fuse(*sum, fused);
  for (Instruction *instruction : collect(function)) {
    if (isa<FPMathOperator>(instruction))
      instruction->copyFastMathFlags(FastMathFlags());
    if (keepsRounding(instruction))
      replace(instruction, instruction->getOperand(0));
  }
}

bool keepsRounding(const Value *value) {
  const auto *call = dyn_cast<CallInst>(value);
  return call && call->getCalledOperand()->getName().starts_with("__se_rounded_");
}

} // namespace streamexecutor::compiler
