/// \file
/// `cvt`, between any two of integers and floats of every size.
#include "compiler/assembly/Families.h"
#include "compiler/assembly/Reals.h"

namespace streamexecutor::compiler::assembly {
namespace {

Value *convertInteger(Operation &op, Value *x, DataType from, DataType to, bool saturates) {
  if (saturates)
    x = clampInteger(op.ir, x, from.isSigned(), to);
  return op.ir.CreateIntCast(x, op.ir.getIntNTy(to.bits), from.isSigned());
}

/// Two integers, clamped, go into the low end of a word, and a third operand supplies the rest.
void lowerPacking(Operation &op) {
  Builder &ir = op.ir;
  op.takeOneOf({"sat"});
  const DataType to = op.takeType();
  op.takeOneOf({"s32"});
  if (to.isFloat() || to.bits > 16)
    throw Refusal{"its type is not supported"};
  Value *result = op.take("b32") ? op.read(3, u32) : ir.getInt32(0);
  for (const unsigned place : {1, 2}) {
    Value *part = convertInteger(op, op.read(place, s32), s32, to, true);
    result = ir.CreateOr(ir.CreateShl(result, to.bits), ir.CreateZExt(part, ir.getInt32Ty()));
  }
  op.write(result);
}

/// Takes .rni and its like.
Value *roundToWhole(Operation &op, Value *x) {
  constexpr std::pair<StringRef, Intrinsic::ID> modes[] = {{"rni", Intrinsic::rint},
                                                           {"rzi", Intrinsic::trunc},
                                                           {"rmi", Intrinsic::floor},
                                                           {"rpi", Intrinsic::ceil}};
  for (const auto &[mode, intrinsic] : modes)
    if (op.take(mode))
      return op.ir.CreateUnaryIntrinsic(intrinsic, x);
  return x;
}

Value *convertToInteger(Operation &op, Value *x, DataType to) {
  Builder &ir = op.ir;
  op.take("sat");
  // defineGpuArithmetic makes these casts saturate.
  const DataType wide = to.withBits(std::max(to.bits, 32U));
  Value *whole = ir.CreateCast(to.isSigned() ? Instruction::FPToSI : Instruction::FPToUI,
                               roundToWhole(op, x), ir.getIntNTy(wide.bits));
  whole = convertInteger(op, whole, wide, to, true);
  if (!x->getType()->isDoubleTy())
    return whole;
  return ir.CreateSelect(ir.CreateFCmpUNO(x, x), ir.getInt(APInt::getSignMask(to.bits)), whole);
}

/// For a 16-bit float, gives a float that rounds to it as the integer would.
Value *convertToReal(Operation &op, Value *x, DataType from, DataType to, StringRef rounding) {
  Builder &ir = op.ir;
  Type *real = to.isDouble() ? ir.getDoubleTy() : ir.getFloatTy();
  const bool isExact = from.bits <= (to.isDouble() ? 32 : 16);
  if (isExact || (rounding == "rn" && !to.isHalf()))
    return from.isSigned() ? ir.CreateSIToFP(x, real) : ir.CreateUIToFP(x, real);
  x = ir.CreateIntCast(x, ir.getInt64Ty(), from.isSigned());
  const StringRef argument = from.isSigned() ? "((long long)a)" : "(a)";
  if (to.isHalf())
    return op.library.emit(ir, getHalfMath(to) + "::toOddFloat" + argument, real, x);
  return op.library.emit(ir,
                         Twine(from.isSigned() ? "__ll2" : "__ull2") +
                             (to.isDouble() ? "double_" : "float_") + rounding + argument,
                         real, x);
}

/// The same for a float or a double.
Value *resizeReal(Operation &op, Value *x, DataType to, StringRef rounding) {
  Builder &ir = op.ir;
  if (to.isDouble() || x->getType()->isFloatTy())
    return to.isDouble() ? ir.CreateFPExt(x, ir.getDoubleTy()) : x;
  if (to.isHalf())
    return op.library.emit(ir, "__se::ptx::toOddFloat(a)", ir.getFloatTy(), x);
  return rounding == "rn"
             ? ir.CreateFPTrunc(x, ir.getFloatTy())
             : op.library.emit(ir, "__double2float_" + rounding + "(a)", ir.getFloatTy(), x);
}

StringRef getSmallFormat(DataType type) {
  return type.kind == DataType::Kind::E4m3 ? "__se::ptx::E4m3" : "__se::ptx::E5m2";
}

/// One value of `from`, which is no pair, as one of `to`, which is a float.
Value *convertToFloat(Operation &op, Value *x, DataType from, DataType to) {
  Builder &ir = op.ir;
  if (to.isHalf()) // A GPU ignores it there.
    op.take("ftz");
  const Reals reals(op);
  const bool staysFinite = op.take("satfinite");
  const StringRef rounding =
      to.kind == DataType::Kind::Tf32 && op.take("rna") ? "rna" : takeRounding(op);
  if (!from.isFloat())
    x = convertToReal(op, x, from, to, rounding);
  else if (from.bits == 8)
    x = op.library.emit(ir, getSmallFormat(from) + "::toFloat(a)", ir.getFloatTy(), x);
  else
    x = resizeReal(op, roundToWhole(op, reals.widen(x, from)), to, rounding);
  x = reals.limit(x);

  if (to.bits == 8) {
    if (!staysFinite || rounding != "rn")
      throw Refusal{"it needs .rn and .satfinite"};
    return op.library.emit(ir, getSmallFormat(to) + "::round(a)", ir.getInt8Ty(), x);
  }
  if (rounding == "rna")
    return op.library.emit(ir, "__se::ptx::toTf32_rna(a, b)", ir.getInt32Ty(),
                           {x, ir.getInt1(staysFinite)});
  if (staysFinite)
    x = op.library.emit(ir, "__se::ptx::keepWithin(a, b)", ir.getFloatTy(),
                        {x, ir.getInt32(to.kind == DataType::Kind::F16    ? 0x477fe000
                                        : to.kind == DataType::Kind::Bf16 ? 0x7f7f0000
                                                                          : 0x7f7fe000)});
  if (to.kind == DataType::Kind::Tf32)
    return op.library.emit(ir, "__se::ptx::toTf32_" + rounding + "(a)", ir.getInt32Ty(), x);
  const bool keepsNans = from.kind == DataType::Kind::Bf16 && to.bits == 32 && !reals.flushes();
  return keepsNans ? x : reals.narrow(x, to, rounding);
}

/// The source is a pair too, or two operands of which the first is the high half.
void lowerPairConversion(Operation &op, DataType from, DataType to) {
  Builder &ir = op.ir;
  const DataType fromHalf = from.withBits(from.bits), toHalf = to.withBits(to.bits);
  Value *high = op.read(1, from), *low = from.isPair ? high : op.read(2, from);
  if (from.isPair) {
    high = ir.CreateTrunc(ir.CreateLShr(high, from.bits), ir.getIntNTy(from.bits));
    low = ir.CreateTrunc(low, high->getType());
  }
  Type *whole = to.toIr(ir.getContext());
  Operation again = op;
  high = ir.CreateZExt(convertToFloat(again, high, fromHalf, toHalf), whole);
  low = ir.CreateZExt(convertToFloat(op, low, fromHalf, toHalf), whole);
  op.write(ir.CreateOr(ir.CreateShl(high, to.bits), low));
}

} // namespace

void lowerConversion(Operation &op) {
  if (op.take("pack"))
    return lowerPacking(op);
  const DataType to = op.takeType(), from = op.takeType();
  if (to.bits > 64 || from.bits > 64 || (to.isPair && !to.isFloat()) || (from.isPair && !to.isPair))
    throw Refusal{"its types are not supported"};
  if (to.isPair)
    return lowerPairConversion(op, from, to);
  Value *x = op.read(1, from);
  op.write(to.isFloat()     ? convertToFloat(op, x, from, to)
           : from.isFloat() ? convertToInteger(op, Reals(op).widen(x, from), to)
                            : convertInteger(op, x, from, to, op.take("sat")),
           to.isSigned());
}

} // namespace streamexecutor::compiler::assembly
