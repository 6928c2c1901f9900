#include "compiler/assembly/Reals.h"

namespace streamexecutor::compiler::assembly {

StringRef takeRounding(Operation &op) {
  const StringRef mode = op.takeAnyOf({"rn", "rz", "rm", "rp"});
  return mode.empty() ? "rn" : mode == "rm" ? "rd" : mode == "rp" ? "ru" : mode;
}

StringRef getHalfMath(DataType type) {
  return type.kind == DataType::Kind::F16 ? "__se::ptx::F16" : "__se::ptx::Bf16";
}

Value *Reals::flush(Value *value, DataType type) const {
  if (!flushes_ || type.isDouble())
    return value;
  Builder &ir = op_.ir;
  const std::uint32_t exponent = type.bits == 32                    ? 0x7f800000
                                 : type.kind == DataType::Kind::F16 ? 0x7c00
                                                                    : 0x7f80;
  Value *bits = ir.CreateBitCast(value, ir.getIntNTy(type.bits));
  Value *isTiny = ir.CreateIsNull(ir.CreateAnd(bits, exponent));
  Value *zero = ir.CreateAnd(bits, APInt::getSignMask(type.bits));
  return ir.CreateBitCast(ir.CreateSelect(isTiny, zero, bits), value->getType());
}

Value *Reals::widen(Value *value, DataType type) const {
  if (type.isPair || !(type.isHalf() || type.kind == DataType::Kind::Real))
    throw Refusal{"its type is not supported"};
  value = flush(value, type);
  return type.isHalf() ? op_.library.emit(op_.ir, getHalfMath(type) + "::toFloat(a)",
                                          op_.ir.getFloatTy(), value)
                       : value;
}

Value *Reals::read(unsigned place, DataType type) const {
  return widen(op_.read(place, type), type);
}

Value *Reals::limit(Value *value) const {
  Builder &ir = op_.ir;
  Value *zero = ConstantFP::get(value->getType(), 0), *one = ConstantFP::get(value->getType(), 1);
  if (op_.take("sat"))
    return ir.CreateSelect(ir.CreateFCmpOGT(value, zero),
                           ir.CreateSelect(ir.CreateFCmpOLT(value, one), value, one), zero);
  return op_.take("relu") ? ir.CreateSelect(ir.CreateFCmpUGT(value, zero), value, zero) : value;
}

Value *Reals::narrow(Value *value, DataType type, StringRef rounding) const {
  Builder &ir = op_.ir;
  if (type.isHalf())
    value = op_.library.emit(ir, getHalfMath(type) + "::round(a, __se::Rounding::" + rounding + ")",
                             ir.getInt16Ty(), value);
  else if (!type.isDouble()) // As bits, since a driver may treat all NaNs as one.
    value = ir.CreateBitCast(ir.CreateSelect(ir.CreateFCmpUNO(value, value), ir.getInt32(INT32_MAX),
                                             ir.CreateBitCast(value, ir.getInt32Ty())),
                             ir.getFloatTy());
  return flush(value, type);
}

} // namespace streamexecutor::compiler::assembly
