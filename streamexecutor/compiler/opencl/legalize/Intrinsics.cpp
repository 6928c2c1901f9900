#include "compiler/opencl/Builtins.h"
#include "compiler/opencl/legalize/Legalize.h"

namespace streamexecutor::compiler::opencl {
namespace {

/// OpenCL has these for 32 and 64 bits.
Value *emitBitCount(Builder &ir, StringRef pattern, Value *x) {
  const unsigned bits = x->getType()->getIntegerBitWidth();
  if (bits > 64)
    return nullptr;
  Type *type = ir.getIntNTy(bits <= 32 ? 32 : 64);
  Value *count = emitBuiltin(ir, pattern, type, ir.CreateZExt(x, type));
  if (pattern.starts_with("clz"))
    count = ir.CreateSub(count, ConstantInt::get(type, type->getIntegerBitWidth() - bits));
  return ir.CreateTrunc(count, x->getType());
}

/// Puts the groups of `width` bits in the opposite order.
Value *emitReversal(Builder &ir, Value *x, unsigned width) {
  const unsigned bits = x->getType()->getIntegerBitWidth();
  if (isPowerOf2_32(bits)) {
    for (; width < bits; width *= 2) {
      const APInt low = APInt::getSplat(bits, APInt::getLowBitsSet(2 * width, width));
      x = ir.CreateOr(ir.CreateShl(ir.CreateAnd(x, low), width),
                      ir.CreateAnd(ir.CreateLShr(x, width), low));
    }
    return x;
  }
  const unsigned wider = PowerOf2Ceil(bits);
  Value *reversed = emitReversal(ir, ir.CreateZExt(x, ir.getIntNTy(wider)), width);
  return ir.CreateTrunc(ir.CreateLShr(reversed, wider - bits), x->getType());
}

Value *emitFunnelShift(Builder &ir, IntrinsicInst &call) {
  Value *high = call.getArgOperand(0), *low = call.getArgOperand(1);
  Constant *bits = ConstantInt::get(call.getType(), call.getType()->getIntegerBitWidth());
  Value *count = ir.CreateURem(call.getArgOperand(2), bits);
  // In two steps, since a shift by the whole width is undefined.
  Value *rest = ir.CreateSub(ir.CreateSub(bits, ConstantInt::get(call.getType(), 1)), count);
  if (call.getIntrinsicID() == Intrinsic::fshl)
    return ir.CreateOr(ir.CreateShl(high, count), ir.CreateLShr(ir.CreateLShr(low, 1), rest));
  return ir.CreateOr(ir.CreateShl(ir.CreateShl(high, 1), rest), ir.CreateLShr(low, count));
}

/// For the intrinsics that report an overflow, and those that saturate.
Value *emitChecked(Builder &ir, BinaryOpIntrinsic &call) {
  Type *type = call.getLHS()->getType();
  const unsigned bits = type->getIntegerBitWidth();
  const bool isSigned = call.isSigned();
  const auto widen = [&](Value *x) {
    return ir.CreateIntCast(x, ir.getIntNTy(2 * bits), isSigned);
  };
  Value *exact = ir.CreateBinOp(call.getBinaryOp(), widen(call.getLHS()), widen(call.getRHS()));
  Value *result = ir.CreateTrunc(exact, type);
  Value *overflows = ir.CreateICmpNE(widen(result), exact);
  if (isa<WithOverflowInst>(call))
    return ir.CreateInsertValue(ir.CreateInsertValue(PoisonValue::get(call.getType()), result, 0),
                                overflows, 1);
  Value *limit = ir.CreateSelect(
      ir.CreateIsNeg(exact), ir.getInt(isSigned ? APInt::getSignedMinValue(bits) : APInt(bits, 0)),
      ir.getInt(isSigned ? APInt::getSignedMaxValue(bits) : APInt::getMaxValue(bits)));
  return ir.CreateSelect(overflows, limit, result);
}

/// Each class is a range of the bits without the sign.
Value *emitClassTest(Builder &ir, Value *x, FPClassTest wanted) {
  const fltSemantics &format = x->getType()->getFltSemantics();
  const APInt infinity = APFloat::getInf(format).bitcastToAPInt();
  const APInt sign = APInt::getSignMask(infinity.getBitWidth());
  const std::pair<FPClassTest, APInt> ends[] = {
      {fcZero, APInt(sign.getBitWidth(), 1)},
      {fcSubnormal, APFloat::getSmallestNormalized(format).bitcastToAPInt()},
      {fcNormal, infinity},
      {fcInf, infinity + 1},
      {fcSNan, APFloat::getQNaN(format).bitcastToAPInt()},
      {fcQNan, sign}};
  Value *bits = ir.CreateBitCast(x, ir.getIntNTy(sign.getBitWidth()));
  Value *result = ir.getFalse();
  APInt start(sign.getBitWidth(), 0);
  for (const auto &[kind, end] : ends) {
    const FPClassTest asked = wanted & kind;
    Value *tested = asked == kind                    ? ir.CreateAnd(bits, ~sign)
                    : (asked & fcNegative) != fcNone ? ir.CreateXor(bits, sign)
                                                     : bits;
    if (asked != fcNone)
      result = ir.CreateOr(
          ir.CreateICmpULT(ir.CreateSub(tested, ir.getInt(start)), ir.getInt(end - start)), result);
    start = end;
  }
  return result;
}

/// Null if it is none that this file knows.
Value *expandIntrinsic(Builder &ir, IntrinsicInst &call) {
  Value *x = call.getArgOperand(0);
  if (auto *extreme = dyn_cast<MinMaxIntrinsic>(&call))
    return ir.CreateSelect(ir.CreateICmp(extreme->getPredicate(), x, extreme->getRHS()), x,
                           extreme->getRHS());
  if (auto *checked = dyn_cast<BinaryOpIntrinsic>(&call))
    return emitChecked(ir, *checked);
  switch (call.getIntrinsicID()) {
  case Intrinsic::abs:
    return ir.CreateSelect(ir.CreateIsNeg(x), ir.CreateNeg(x), x);
  case Intrinsic::ctpop:
    return emitBitCount(ir, "popcount($0)", x);
  case Intrinsic::ctlz: {
    if (!x->getType()->isIntegerTy(128))
      return emitBitCount(ir, "clz($0)", x);
    return emitBuiltin(ir, "se_wide_clz($0)", x->getType(), x);
  }
  case Intrinsic::cttz:
    return emitBitCount(
        ir, "popcount($0)",
        ir.CreateAnd(ir.CreateNot(x), ir.CreateSub(x, ConstantInt::get(x->getType(), 1))));
  case Intrinsic::bswap:
    return emitReversal(ir, x, 8);
  case Intrinsic::bitreverse:
    return emitReversal(ir, x, 1);
  case Intrinsic::fshl:
  case Intrinsic::fshr:
    return emitFunnelShift(ir, call);
  case Intrinsic::is_fpclass:
    return emitClassTest(
        ir, x, static_cast<FPClassTest>(cast<ConstantInt>(call.getArgOperand(1))->getZExtValue()));
  case Intrinsic::ptrmask:
    return ir.CreatePtrAdd(x, ir.CreateNeg(ir.CreateAnd(ir.CreatePtrToInt(x, ir.getInt64Ty()),
                                                        ir.CreateNot(call.getArgOperand(1)))));
  default:
    return nullptr;
  }
}

} // namespace

void expandIntrinsics(Function &function) {
  for (IntrinsicInst *call : collect<IntrinsicInst>(function)) {
    Builder ir(call);
    if (call->isAssumeLikeIntrinsic() || call->getIntrinsicID() == Intrinsic::prefetch)
      replace(call, call->use_empty() ? nullptr : PoisonValue::get(call->getType()));
    else if (Value *result = call->arg_empty() ? nullptr : expandIntrinsic(ir, *call))
      replace(call, result);
  }
}

} // namespace streamexecutor::compiler::opencl
