#include "compiler/passes/GpuArithmetic.h"

#include <cmath>

namespace streamexecutor::compiler {
namespace {

Value *defineDivision(Builder &ir, BinaryOperator &division) {
  Value *x = division.getOperand(0);
  Value *y = division.getOperand(1);
  if (isa<ConstantInt>(y) && !isZero(y) && !isAllOnes(y))
    return nullptr;
  Type *type = x->getType();
  const Instruction::BinaryOps code = division.getOpcode();
  Constant *ones = Constant::getAllOnesValue(type);
  y = ir.CreateFreeze(y);
  Value *byZero = ir.CreateIsNull(y);
  Value *byMinusOne = ir.CreateICmpEQ(y, ones);
  const bool isSigned = code == Instruction::SDiv || code == Instruction::SRem;
  Value *mayTrap = isSigned ? ir.CreateOr(byZero, byMinusOne) : byZero;
  Value *result = ir.CreateBinOp(code, x, ir.CreateSelect(mayTrap, ConstantInt::get(type, 1), y));
  if (code == Instruction::SDiv)
    result = ir.CreateSelect(byMinusOne, ir.CreateNeg(x), result);
  return ir.CreateSelect(byZero, ones, result);
}

Value *defineShift(Builder &ir, BinaryOperator &shift) {
  Value *x = shift.getOperand(0);
  Value *count = shift.getOperand(1);
  Type *type = x->getType();
  const unsigned bits = type->getScalarSizeInBits();
  if (const auto *constant = dyn_cast<ConstantInt>(count);
      constant && constant->getValue().ult(bits))
    return nullptr;
  if (bits > 32)
    count = ir.CreateAnd(count, UINT32_MAX);
  Constant *most = ConstantInt::get(type, bits - 1);
  if (shift.getOpcode() == Instruction::AShr)
    return ir.CreateAShr(x, ir.CreateBinaryIntrinsic(Intrinsic::umin, count, most));
  return ir.CreateSelect(ir.CreateICmpULE(count, most), ir.CreateBinOp(shift.getOpcode(), x, count),
                         Constant::getNullValue(type));
}

} // namespace

// Written out, since x86 has no vector form of llvm.fptosi.sat.
Value *emitGpuConversion(Builder &ir, Value *x, Type *integer, bool isSigned) {
  // A GPU converts to a narrow type by way of 32 bits.
  const unsigned bits = std::max(32U, integer->getScalarSizeInBits());
  Type *type = integer->getWithNewBitWidth(bits);
  const auto real = [&](double value) { return ConstantFP::get(x->getType(), value); };
  const auto whole = [&](const APInt &value) { return ConstantInt::get(type, value); };
  const double end = std::ldexp(1, static_cast<int>(isSigned ? bits - 1 : bits));

  Value *result = isSigned ? ir.CreateFPToSI(x, type) : ir.CreateFPToUI(x, type);
  result = ir.CreateSelect(ir.CreateFCmpOGT(x, real(isSigned ? -end : 0)), result,
                           whole(isSigned ? APInt::getSignedMinValue(bits) : APInt(bits, 0)));
  result = ir.CreateSelect(
      ir.CreateFCmpOGE(x, real(end)),
      whole(isSigned ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits)), result);
  // PTX's cvt gives the top bit for a NaN if either side has 64 bits.
  const bool isWide = bits == 64 || x->getType()->getScalarSizeInBits() == 64;
  result = ir.CreateSelect(ir.CreateFCmpUNO(x, x),
                           whole(isWide ? APInt::getSignMask(bits) : APInt(bits, 0)), result);
  return ir.CreateTrunc(result, integer);
}

void defineGpuArithmetic(Function &function) {
  for (Instruction *instruction : collect(function)) {
    Builder ir(instruction);
    Value *defined = nullptr;
    if (instruction->isIntDivRem())
      defined = defineDivision(ir, cast<BinaryOperator>(*instruction));
    else if (instruction->isShift())
      defined = defineShift(ir, cast<BinaryOperator>(*instruction));
    else if (isa<FPToSIInst, FPToUIInst>(instruction))
      defined = emitGpuConversion(ir, instruction->getOperand(0), instruction->getType(),
                                  isa<FPToSIInst>(instruction));
    if (defined)
      replace(instruction, defined);
  }
}

} // namespace streamexecutor::compiler
