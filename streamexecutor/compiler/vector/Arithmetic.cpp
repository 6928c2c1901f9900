#include "compiler/vector/Arithmetic.h"

#include "compiler/cpu/MathLibrary.h"
#include "compiler/passes/Primitives.h"
#include "compiler/vector/LaneLoop.h"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>

namespace streamexecutor::compiler {
namespace {

/// No CPU divides vectors of integers, but doubles divide those of up to 32 bits exactly.
Value *widenDivision(WarpBuilder &warp, BinaryOperator &division) {
  Builder &ir = warp.ir;
  const Instruction::BinaryOps code = division.getOpcode();
  const bool byConstant = isSafeToSpeculativelyExecute(&division);
  if (!byConstant && division.getType()->getIntegerBitWidth() > 32)
    return emitForEachLane(warp, division);
  Value *x = warp.getVector(division.getOperand(0));
  Value *y = warp.getVector(division.getOperand(1));
  if (byConstant)
    return ir.CreateBinOp(code, x, y);
  const bool isSigned = code == Instruction::SDiv || code == Instruction::SRem;
  const auto toReal = [&](Value *value) {
    return ir.CreateCast(isSigned ? Instruction::SIToFP : Instruction::UIToFP, value,
                         getWideType(ir.getDoubleTy()));
  };
  Value *dividend = toReal(x);
  Value *quotient = ir.CreateCast(isSigned ? Instruction::FPToSI : Instruction::FPToUI,
                                  ir.CreateFDiv(dividend, toReal(y)), x->getType());
  return code == Instruction::SDiv || code == Instruction::UDiv
             ? quotient
             : ir.CreateSub(x, ir.CreateMul(quotient, y));
}

Value *widenMathCall(WarpBuilder &warp, CallInst &call, Function &vectorForm) {
  Builder &ir = warp.ir;
  const unsigned width = cast<FixedVectorType>(vectorForm.getReturnType())->getNumElements();
  // What an idle lane has could send the function down its slow path.
  SmallVector<Value *> vectors;
  for (Value *argument : call.args()) {
    Value *vector = warp.getVector(argument);
    vectors.push_back(
        warp.blend(warp.toBits(warp.mask), vector, ConstantFP::get(vector->getType(), 0.5)));
  }
  SmallVector<Value *> pieces;
  for (unsigned first = 0; first < laneCount; first += width) {
    SmallVector<Value *> arguments;
    for (Value *vector : vectors)
      arguments.push_back(ir.CreateFreeze(emitSlice(ir, vector, first, width)));
    pieces.push_back(ir.CreateCall(&vectorForm, arguments));
  }
  return concatenateVectors(ir, pieces);
}

Value *widenHalfConversion(WarpBuilder &warp, CallInst &call) {
  Builder &ir = warp.ir;
  Type *halves = getWideType(ir.getHalfTy()), *result = getWideType(call.getType());
  Value *x = warp.getVector(call.getArgOperand(0));
  return result->isFPOrFPVectorTy() ? ir.CreateFPExt(ir.CreateBitCast(x, halves), result)
                                    : ir.CreateBitCast(ir.CreateFPTrunc(x, halves), result);
}

Value *widenCall(WarpBuilder &warp, CallInst &call) {
  Function *callee = call.getCalledFunction();
  if (Function *vectorForm = callee ? getVectorForm(*callee, warp.target) : nullptr)
    return widenMathCall(warp, call, *vectorForm);
  const Intrinsic::ID id = call.getIntrinsicID();
  if (id == Intrinsic::convert_from_fp16 || id == Intrinsic::convert_to_fp16)
    return widenHalfConversion(warp, call);
  if (!isTriviallyVectorizable(id) || id == Intrinsic::powi || call.getType()->isAggregateType() ||
      is_contained({Intrinsic::lrint, Intrinsic::llrint}, id))
    return emitForEachLane(warp, call);
  SmallVector<Value *> arguments;
  for (unsigned i = 0; i < call.arg_size(); ++i)
    arguments.push_back(call.paramHasAttr(i, Attribute::ImmArg)
                            ? call.getArgOperand(i)
                            : warp.getVector(call.getArgOperand(i)));
  return warp.ir.CreateIntrinsic(getWideType(call.getType()), id, arguments);
}

/// Whether the first operand stays clear of wrapping within each group.
Value *emitGuard(WarpBuilder &warp, Instruction &instruction, const LanePattern &pattern) {
  Builder &ir = warp.ir;
  Value *operand = instruction.getOperand(0);
  const LanePattern given = warp.analysis.getPattern(operand);
  const unsigned bits = pattern.guardBits;
  const APInt least = pattern.guardIsSigned ? APInt::getSignedMinValue(bits) : APInt(bits, 0);
  Value *holds = ir.getTrue();
  for (unsigned first = 0; first < laneCount; first += pattern.groupSize) {
    std::int64_t lowest = 0, highest = 0;
    for (unsigned lane = first; lane < first + pattern.groupSize; ++lane) {
      lowest = std::min(lowest, given.getDistance(lane, pattern.groupSize, bits));
      highest = std::max(highest, given.getDistance(lane, pattern.groupSize, bits));
    }
    // How far the group's lowest value is above the type's, which must leave room for the rest.
    Value *base = ir.CreateTrunc(warp.getLane(operand, first), ir.getIntNTy(bits));
    Value *height = ir.CreateAdd(base, ir.getInt(APInt(bits, lowest, true) - least));
    holds =
        ir.CreateAnd(ir.CreateICmpULE(height, ir.getInt(~APInt(bits, highest - lowest))), holds);
  }
  return isa<ConstantInt>(holds) ? holds : ir.CreateFreeze(holds);
}

Value *emitForLane(WarpBuilder &warp, Instruction &instruction, unsigned lane) {
  if (isIndex(&instruction, Index::Lane))
    return warp.ir.getInt32(lane);
  SmallVector<Value *> operands;
  for (Value *operand : instruction.operands())
    operands.push_back(warp.getLane(operand, lane));
  Instruction *copy = emitCopy(warp.ir, instruction, operands);
  // The lane may be idle, and then nothing that the thread's code promised holds for it.
  if (!all_of(instruction.operands(),
              [&](Value *operand) { return warp.analysis.isUniform(operand); }))
    copy->dropPoisonGeneratingAnnotations();
  Constant *folded = ConstantFoldInstruction(copy, instruction.getDataLayout());
  if (!folded)
    return copy;
  copy->eraseFromParent();
  return folded;
}

} // namespace

Value *emitWidened(WarpBuilder &warp, Instruction &instruction) {
  Builder &ir = warp.ir;
  if (instruction.isIntDivRem())
    return widenDivision(warp, cast<BinaryOperator>(instruction));
  if (auto *call = dyn_cast<CallInst>(&instruction))
    return widenCall(warp, *call);

  SmallVector<Value *> operands;
  for (Value *operand : instruction.operands())
    operands.push_back(isa<GetElementPtrInst>(instruction) ||
                               (isa<SelectInst>(instruction) && operands.empty())
                           ? warp.getNarrowest(operand)
                           : warp.getVector(operand));
  if (isa<SelectInst>(instruction))
    return warp.blend(operands[0], operands[1], operands[2]);
  if (auto *address = dyn_cast<GetElementPtrInst>(&instruction))
    return ir.CreateGEP(address->getSourceElementType(), operands[0],
                        ArrayRef(operands).drop_front());
  if (auto *comparison = dyn_cast<CmpInst>(&instruction))
    return ir.CreateCmp(comparison->getPredicate(), operands[0], operands[1]);
  if (auto *conversion = dyn_cast<CastInst>(&instruction))
    return ir.CreateCast(conversion->getOpcode(), operands[0], getWideType(instruction.getType()));
  if (auto *extraction = dyn_cast<ExtractValueInst>(&instruction))
    return ir.CreateExtractValue(operands[0], extraction->getIndices());
  if (auto *insertion = dyn_cast<InsertValueInst>(&instruction))
    return ir.CreateInsertValue(operands[0], operands[1], insertion->getIndices());
  if (isa<FreezeInst>(instruction))
    return ir.CreateFreeze(operands[0]);
  return ir.CreateNAryOp(instruction.getOpcode(), operands);
}

void emitArithmetic(WarpBuilder &warp, Instruction &instruction) {
  const LanePattern pattern = warp.analysis.getPattern(&instruction);
  WarpValue value;
  for (unsigned lane = 0; pattern.isRegular() && lane < laneCount; lane += pattern.groupSize)
    value.bases.push_back(emitForLane(warp, instruction, lane));
  if (pattern.isGuarded) {
    value.holds =
        pattern.guardBits != 0 ? emitGuard(warp, instruction, pattern) : warp.ir.getTrue();
    for (Value *operand : instruction.operands())
      if (Value *holds = warp.getHolds(operand); !isAllOnes(holds))
        value.holds = isAllOnes(value.holds) ? holds : warp.ir.CreateAnd(value.holds, holds);
  }
  if (!pattern.isRegular() || (pattern.isGuarded && pattern.guardDepth == 0))
    value.vector = emitWidened(warp, instruction);
  warp.define(instruction, value);
}

} // namespace streamexecutor::compiler
