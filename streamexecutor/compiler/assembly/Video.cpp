/// \file
/// The scalar video instructions. Each takes a word, half or byte of two operands, works on those
/// with bits to spare, and may then add a third. An H200 does not do as PTX's manual says for a
/// part of the result, a second .min or .max, or vshl.sat, so those are refused.
#include "compiler/assembly/Families.h"

namespace streamexecutor::compiler::assembly {
namespace {

Value *readSelection(Operation &op, unsigned place, DataType type) {
  Builder &ir = op.ir;
  const StringRef field = op.takeField(place);
  if (!is_contained({"", "b0", "b1", "b2", "b3", "h0", "h1"}, field))
    throw Refusal{"a register has no part '" + field.str() + "'"};
  Value *bits = op.read(place, u32);
  if (!field.empty()) {
    const std::uint64_t width = field[0] == 'b' ? 8 : 16;
    bits = ir.CreateTrunc(ir.CreateLShr(bits, width * (field[1] - '0')), ir.getIntNTy(width));
  }
  return ir.CreateIntCast(bits, ir.getInt64Ty(), type.isSigned());
}

Value *emitVideoOperation(Operation &op, Value *a, Value *b) {
  Builder &ir = op.ir;
  if (op.name == "vset")
    return ir.CreateZExt(emitIntegerComparison(op, a, b, true), a->getType());
  if (op.name == "vadd")
    return ir.CreateAdd(a, b);
  if (op.name == "vsub")
    return ir.CreateSub(a, b);
  if (op.name == "vabsdiff")
    return ir.CreateBinaryIntrinsic(Intrinsic::abs, ir.CreateSub(a, b), ir.getFalse());
  if (op.name == "vmin" || op.name == "vmax")
    return ir.CreateBinaryIntrinsic(op.name == "vmin" ? Intrinsic::smin : Intrinsic::smax, a, b);
  Value *count = op.takeOneOf({"clamp", "wrap"}) == "wrap"
                     ? ir.CreateAnd(b, 31)
                     : ir.CreateBinaryIntrinsic(Intrinsic::umin, b, ir.getInt64(32));
  return op.name == "vshl" ? ir.CreateShl(a, count) : ir.CreateAShr(a, count);
}

} // namespace

void lowerVideo(Operation &op) {
  Builder &ir = op.ir;
  const DataType type = op.name == "vset" ? u32 : op.takeIntegerType();
  Value *a = readSelection(op, 1, op.takeIntegerType());
  Value *result = emitVideoOperation(op, a, readSelection(op, 2, op.takeIntegerType()));
  if (op.name != "vshl" && op.take("sat"))
    result = clampInteger(ir, result, true, type);
  if (op.take("add"))
    result = ir.CreateAdd(result, readSelection(op, 3, type));
  op.write(ir.CreateTrunc(result, ir.getInt32Ty()));
}

} // namespace streamexecutor::compiler::assembly
