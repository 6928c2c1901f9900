/// \file
/// Integer arithmetic.
#include "compiler/assembly/Families.h"

namespace streamexecutor::compiler::assembly {
namespace {

/// Writes a + b + carry, and with .cc the carry that comes out. `carry` may be null.
void writeSum(Operation &op, Value *a, Value *b, Value *carry) {
  Builder &ir = op.ir;
  Value *partial = ir.CreateAdd(a, b);
  Value *sum = carry ? ir.CreateAdd(partial, ir.CreateZExt(carry, a->getType())) : partial;
  if (op.take("cc"))
    op.writeCarry(ir.CreateOr(ir.CreateICmpULT(partial, a), ir.CreateICmpULT(sum, partial)));
  op.write(sum);
}

} // namespace

void lowerSum(Operation &op) {
  const DataType type = op.takeIntegerType();
  Value *a = op.read(1, type), *b = op.read(2, type);
  Value *carry = op.name.ends_with("c") ? op.readCarry() : nullptr;
  const bool adds = op.name.starts_with("add");
  if (type.isSigned() && !carry && op.take("sat"))
    op.write(op.ir.CreateBinaryIntrinsic(adds ? Intrinsic::sadd_sat : Intrinsic::ssub_sat, a, b));
  else if (adds)
    writeSum(op, a, b, carry);
  else // A GPU adds the complement, so its flag is set if there is no borrow.
    writeSum(op, a, op.ir.CreateNot(b), carry ? carry : op.ir.getTrue());
}

void lowerProduct(Operation &op) {
  Builder &ir = op.ir;
  DataType type = op.takeIntegerType();
  const StringRef part = op.takeOneOf({"lo", "hi", "wide"});
  const bool has24Bits = op.name.ends_with("24");
  const auto readFactor = [&](unsigned place) {
    Value *factor = op.read(place, has24Bits ? type.withBits(24) : type);
    return ir.CreateIntCast(factor, ir.getIntNTy(part == "lo" ? type.bits : 2 * type.bits),
                            type.isSigned());
  };
  Value *a = readFactor(1), *b = readFactor(2), *product = ir.CreateMul(a, b);
  if (part == "hi")
    product =
        ir.CreateTrunc(ir.CreateLShr(product, has24Bits ? 16 : type.bits), ir.getIntNTy(type.bits));
  if (part == "wide")
    type = type.withBits(2 * type.bits);

  if (op.name.starts_with("mul"))
    op.write(product);
  else if (part == "hi" && type.isSigned() && op.take("sat"))
    op.write(ir.CreateBinaryIntrinsic(Intrinsic::sadd_sat, product, op.read(3, type)));
  else
    writeSum(op, product, op.read(3, type), op.name == "madc" ? op.readCarry() : nullptr);
}

void lowerQuotient(Operation &op) {
  const DataType type = op.takeIntegerType();
  Value *a = op.read(1, type), *b = op.read(2, type);
  if (op.name == "div")
    op.write(type.isSigned() ? op.ir.CreateSDiv(a, b) : op.ir.CreateUDiv(a, b));
  else
    op.write(type.isSigned() ? op.ir.CreateSRem(a, b) : op.ir.CreateURem(a, b));
}

void lowerSign(Operation &op) {
  Value *a = op.read(1, op.takeIntegerType());
  op.write(op.name == "neg" ? op.ir.CreateNeg(a)
                            : op.ir.CreateBinaryIntrinsic(Intrinsic::abs, a, op.ir.getFalse()));
}

void lowerExtreme(Operation &op) {
  const DataType type = op.takeIntegerType();
  const Intrinsic::ID choice = op.name == "min"
                                   ? type.isSigned() ? Intrinsic::smin : Intrinsic::umin
                               : type.isSigned() ? Intrinsic::smax
                                                 : Intrinsic::umax;
  Value *a = op.read(1, type), *result = op.ir.CreateBinaryIntrinsic(choice, a, op.read(2, type));
  op.write(op.take("relu") ? clampInteger(op.ir, result, type.isSigned(), u64) : result);
}

void lowerDistance(Operation &op) {
  Builder &ir = op.ir;
  const DataType type = op.takeIntegerType();
  Value *a = op.read(1, type), *b = op.read(2, type), *difference = ir.CreateSub(a, b);
  Value *isLess = type.isSigned() ? ir.CreateICmpSLT(a, b) : ir.CreateICmpULT(a, b);
  Value *distance = ir.CreateSelect(isLess, ir.CreateNeg(difference), difference);
  op.write(ir.CreateAdd(distance, op.read(3, type)));
}

void lowerDot(Operation &op) {
  Builder &ir = op.ir;
  const DataType left = op.takeIntegerType(), right = op.takeIntegerType();
  const unsigned count = op.name == "dp4a" ? 4 : 2;
  const unsigned firstByte = count == 2 && op.takeOneOf({"lo", "hi"}) == "hi" ? 2 : 0;
  const auto readElement = [&](unsigned place, DataType type, std::uint64_t index) {
    Value *element = ir.CreateLShr(op.read(place, u32), index * type.bits);
    return ir.CreateIntCast(ir.CreateTrunc(element, ir.getIntNTy(type.bits)), ir.getInt32Ty(),
                            type.isSigned());
  };
  Value *sum = op.read(3, u32);
  for (unsigned i = 0; i < count; ++i) {
    Value *a = readElement(1, left.withBits(32 / count), i);
    sum = ir.CreateAdd(sum, ir.CreateMul(a, readElement(2, right.withBits(8), firstByte + i)));
  }
  op.write(sum);
}

} // namespace streamexecutor::compiler::assembly
