/// \file
/// Logic, shifts, bit fields and moves. A shift here may be by any count: defineGpuArithmetic makes
/// one by the whole width or more shift every bit out.
#include "compiler/assembly/Families.h"

namespace streamexecutor::compiler::assembly {
namespace {

/// An operand of 32 bits that counts bits of `type`, as a value of that type.
Value *readCount(Operation &op, unsigned place, DataType type, std::uint32_t mask = ~0U) {
  Value *count = op.ir.CreateBinaryIntrinsic(
      Intrinsic::umin, op.ir.CreateAnd(op.read(place, u32), mask), op.ir.getInt32(type.bits));
  return op.ir.CreateZExtOrTrunc(count, op.ir.getIntNTy(type.bits));
}

std::uint32_t takeCountMask(Operation &op) {
  return op.takeOneOf({"clamp", "wrap"}) == "wrap" ? 31 : ~0U;
}

Value *emitLowOnes(Builder &ir, Value *count) {
  return ir.CreateNot(ir.CreateShl(Constant::getAllOnesValue(count->getType()), count));
}

/// The lowest `count` bits, extended to the whole width.
Value *emitLowBits(Builder &ir, Value *value, Value *count, DataType type) {
  if (!type.isSigned())
    return ir.CreateAnd(value, emitLowOnes(ir, count));
  Value *rest = ir.CreateSub(ir.getIntN(type.bits, type.bits), count);
  return ir.CreateAShr(ir.CreateShl(value, rest), rest);
}

Value *readJoined(Operation &op, unsigned low, unsigned high) {
  Builder &ir = op.ir;
  Value *top = ir.CreateShl(ir.CreateZExt(op.read(high, u32), ir.getInt64Ty()), 32);
  return ir.CreateOr(top, ir.CreateZExt(op.read(low, u32), ir.getInt64Ty()));
}

} // namespace

void lowerLogic(Operation &op) {
  const DataType type = op.take("pred") ? pred : op.takeIntegerType();
  Value *a = op.read(1, type);
  if (op.name.ends_with("not"))
    return op.write(op.name == "not" ? op.ir.CreateNot(a) : op.ir.CreateIsNull(a));
  op.write(op.ir.CreateBinOp(op.name == "and"  ? Instruction::And
                             : op.name == "or" ? Instruction::Or
                                               : Instruction::Xor,
                             a, op.read(2, type)));
}

/// As an exclusive or of products, which is short for most tables. Once the table is a constant,
/// the terms that it lacks fold away.
void lowerLookUp(Operation &op) {
  Builder &ir = op.ir;
  op.takeOneOf({"b32"});
  Value *terms = op.read(4, u32);
  for (const auto &[distance, lower] : {std::pair(1U, 0x55U), {2U, 0x33U}, {4U, 0x0fU}})
    terms = ir.CreateXor(terms, ir.CreateShl(ir.CreateAnd(terms, lower), distance));
  Value *result = ir.getInt32(0);
  for (unsigned inputs = 0; inputs < 8; ++inputs) {
    Value *product = ir.CreateNeg(ir.CreateAnd(ir.CreateLShr(terms, inputs), 1));
    for (unsigned bit = 0; bit < 3; ++bit)
      if (inputs >> bit & 1)
        product = ir.CreateAnd(product, op.read(3 - bit, u32));
    result = ir.CreateXor(product, result);
  }
  op.write(result);
}

void lowerShift(Operation &op) {
  const DataType type = op.takeIntegerType();
  Value *a = op.read(1, type);
  op.write(op.ir.CreateBinOp(op.name == "shl"  ? Instruction::Shl
                             : type.isSigned() ? Instruction::AShr
                                               : Instruction::LShr,
                             a, readCount(op, 2, type)));
}

void lowerFunnel(Operation &op) {
  Builder &ir = op.ir;
  op.takeOneOf({"b32"});
  const bool goesLeft = op.takeOneOf({"l", "r"}) == "l";
  Value *low = op.read(1, u32), *high = op.read(2, u32);
  Value *count = readCount(op, 3, u32, takeCountMask(op));
  Value *shifted = ir.CreateIntrinsic(ir.getInt32Ty(), goesLeft ? Intrinsic::fshl : Intrinsic::fshr,
                                      {high, low, count});
  op.write(
      ir.CreateSelect(ir.CreateICmpEQ(count, ir.getInt32(32)), goesLeft ? low : high, shifted));
}

void lowerBitCount(Operation &op) {
  Value *a = op.read(1, op.takeIntegerType());
  if (op.name == "clz")
    op.write(op.ir.CreateBinaryIntrinsic(Intrinsic::ctlz, a, op.ir.getFalse()));
  else
    op.write(op.ir.CreateUnaryIntrinsic(
        op.name == "popc" ? Intrinsic::ctpop : Intrinsic::bitreverse, a));
}

void lowerFindBit(Operation &op) {
  Builder &ir = op.ir;
  const DataType type = op.takeIntegerType();
  Value *a = op.read(1, type);
  if (type.isSigned())
    a = ir.CreateXor(a, ir.CreateAShr(a, type.bits - 1));
  Value *above = ir.CreateZExtOrTrunc(ir.CreateBinaryIntrinsic(Intrinsic::ctlz, a, ir.getFalse()),
                                      ir.getInt32Ty());
  op.write(op.take("shiftamt") ? ir.CreateSelect(ir.CreateIsNull(a), ir.getInt32(~0U), above)
                               : ir.CreateSub(ir.getInt32(type.bits - 1), above));
}

void lowerFindNthBit(Operation &op) {
  op.takeOneOf({"b32"});
  op.write(op.library.emit(op.ir, "__fns(a, b, c)", op.ir.getInt32Ty(),
                           {op.read(1, u32), op.read(2, u32), op.read(3, u32)}));
}

void lowerExtract(Operation &op) {
  Builder &ir = op.ir;
  const DataType type = op.takeIntegerType();
  Value *a = op.read(1, type), *start = readCount(op, 2, type, 255);
  Value *moved = type.isSigned() ? ir.CreateAShr(a, start) : ir.CreateLShr(a, start);
  op.write(emitLowBits(ir, moved, readCount(op, 3, type, 255), type));
}

void lowerInsert(Operation &op) {
  Builder &ir = op.ir;
  const DataType type = op.takeIntegerType();
  Value *whole = op.read(2, type), *start = readCount(op, 3, type, 255);
  Value *mask = ir.CreateShl(emitLowOnes(ir, readCount(op, 4, type, 255)), start);
  Value *changes = ir.CreateXor(ir.CreateShl(op.read(1, type), start), whole);
  op.write(ir.CreateXor(whole, ir.CreateAnd(changes, mask)));
}

void lowerMask(Operation &op) {
  op.takeOneOf({"b32"});
  const std::uint32_t mask = takeCountMask(op);
  Value *ones = emitLowOnes(op.ir, readCount(op, 2, u32, mask));
  op.write(op.ir.CreateShl(ones, readCount(op, 1, u32, mask)));
}

void lowerExtend(Operation &op) {
  const DataType type = op.takeIntegerType();
  Value *a = op.read(1, type);
  op.write(emitLowBits(op.ir, a, readCount(op, 2, type, takeCountMask(op)), type));
}

void lowerPermute(Operation &op) {
  // The four selectors that each mode stands for, of which two bits of the operand choose one.
  constexpr std::pair<StringRef, std::uint64_t> modes[] = {
      {"f4e", 0x6543'5432'4321'3210}, {"b4e", 0x0123'7012'6701'5670},
      {"rc8", 0x3333'2222'1111'0000}, {"ecl", 0x3333'3222'3211'3210},
      {"ecr", 0x3210'2210'1110'0000}, {"rc16", 0x3232'1010'3232'1010}};
  Builder &ir = op.ir;
  op.takeOneOf({"b32"});
  Value *bytes = readJoined(op, 1, 2);
  Value *selectors = ir.CreateZExt(op.read(3, u32), ir.getInt64Ty());
  for (const auto &[mode, choices] : modes)
    if (op.take(mode))
      selectors = ir.CreateLShr(ir.getInt64(choices), ir.CreateShl(ir.CreateAnd(selectors, 3), 4));
  Value *result = ir.getInt32(0);
  for (std::uint64_t i = 0; i < 4; ++i) {
    Value *selector = ir.CreateLShr(selectors, 4 * i);
    Value *byte = ir.CreateTrunc(ir.CreateLShr(bytes, ir.CreateShl(ir.CreateAnd(selector, 7), 3)),
                                 ir.getInt8Ty());
    Value *wantsSign = ir.CreateIsNotNull(ir.CreateAnd(selector, 8));
    byte = ir.CreateSelect(wantsSign, ir.CreateAShr(byte, 7), byte);
    result = ir.CreateOr(ir.CreateShl(ir.CreateZExt(byte, ir.getInt32Ty()), 8 * i), result);
  }
  op.write(result);
}

void lowerMove(Operation &op) {
  Builder &ir = op.ir;
  const DataType type = op.takeType();
  const auto getPartType = [&](const Operand &vector) {
    if (type.kind != DataType::Kind::Bits || type.bits % vector.parts.size() != 0)
      throw Refusal{"its type cannot be split into these parts"};
    return type.withBits(type.bits / vector.parts.size());
  };
  const Operand &to = op.getOperand(0), &from = op.getOperand(1);
  Value *value = nullptr;
  if (from.kind == Operand::Kind::Vector) {
    const DataType part = getPartType(from);
    value = ir.getIntN(type.bits, 0);
    for (const auto &[i, source] : enumerate(from.parts))
      value = ir.CreateOr(
          ir.CreateShl(ir.CreateZExt(op.read(source, part), value->getType()), i * part.bits),
          value);
  } else {
    value = op.read(from, type);
  }
  if (to.kind != Operand::Kind::Vector)
    return op.write(value);
  const DataType part = getPartType(to);
  for (const auto &[i, target] : enumerate(to.parts))
    op.write(target, ir.CreateTrunc(ir.CreateLShr(value, i * part.bits), ir.getIntNTy(part.bits)));
}

} // namespace streamexecutor::compiler::assembly
