#include "compiler/assembly/DataType.h"

#include <llvm/ADT/APSInt.h>

namespace streamexecutor::compiler::assembly {

std::optional<DataType> DataType::find(StringRef name) {
  constexpr std::pair<StringRef, DataType> named[] = {{"pred", pred},
                                                      {"f32", {Kind::Real, 32}},
                                                      {"f64", {Kind::Real, 64}},
                                                      {"f16", {Kind::F16, 16}},
                                                      {"bf16", {Kind::Bf16, 16}},
                                                      {"tf32", {Kind::Tf32, 32}},
                                                      {"e4m3", {Kind::E4m3, 8}},
                                                      {"e5m2", {Kind::E5m2, 8}}};
  const bool isPair = name.consume_back("x2");
  std::optional<DataType> type;
  for (const auto &[known, meaning] : named)
    if (name == known)
      type = meaning;
  constexpr std::pair<char, Kind> letters[] = {
      {'b', Kind::Bits}, {'u', Kind::Unsigned}, {'s', Kind::Signed}};
  for (const auto &[letter, kind] : letters)
    if (unsigned bits = 0; name.starts_with(letter) && !name.drop_front().getAsInteger(10, bits) &&
                           isPowerOf2_32(bits) && bits >= 2 && bits <= 128)
      type = {kind, bits};
  if (!type || (isPair && type->bits > 16))
    return std::nullopt;
  type->isPair = isPair;
  return type;
}

Type *DataType::toIr(LLVMContext &context) const {
  if (kind == Kind::Real)
    return bits == 32 ? Type::getFloatTy(context) : Type::getDoubleTy(context);
  return IntegerType::get(context, isPair ? 2 * bits : bits);
}

Value *reinterpret(Builder &ir, Value *value, Type *type, bool isSigned) {
  if (value->getType() == type)
    return value;
  const auto toInteger = [&](Type *other) {
    return ir.getIntNTy(ir.GetInsertBlock()->getDataLayout().getTypeSizeInBits(other));
  };
  Value *bits = ir.CreateBitOrPointerCast(value, toInteger(value->getType()));
  return ir.CreateBitOrPointerCast(ir.CreateIntCast(bits, toInteger(type), isSigned), type);
}

Value *clampInteger(Builder &ir, Value *value, bool isSigned, DataType to) {
  const unsigned bits = value->getType()->getIntegerBitWidth();
  const APSInt lowest = APSInt::getMinValue(to.bits, !to.isSigned());
  const APSInt highest = APSInt::getMaxValue(to.bits, !to.isSigned());
  if (APSInt::compareValues(lowest, APSInt::getMinValue(bits, !isSigned)) > 0)
    value = ir.CreateBinaryIntrinsic(Intrinsic::smax, value, ir.getInt(lowest.extOrTrunc(bits)));
  if (APSInt::compareValues(highest, APSInt::getMaxValue(bits, !isSigned)) < 0)
    value = ir.CreateBinaryIntrinsic(isSigned ? Intrinsic::smin : Intrinsic::umin, value,
                                     ir.getInt(highest.extOrTrunc(bits)));
  return value;
}

} // namespace streamexecutor::compiler::assembly
