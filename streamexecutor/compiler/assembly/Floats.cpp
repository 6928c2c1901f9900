/// \file
/// Arithmetic on floats of every size. An approximate instruction gives the exact result, or one as
/// close as the math library's.
#include "compiler/assembly/Families.h"
#include "compiler/assembly/Reals.h"

namespace streamexecutor::compiler::assembly {
namespace {

/// `name` is one of add, sub, mul, div, rcp, sqrt and fma.
Value *emitNearest(Builder &ir, StringRef name, ArrayRef<Value *> x) {
  if (name == "fma" || name == "sqrt")
    return ir.CreateIntrinsic(x[0]->getType(), name == "fma" ? Intrinsic::fma : Intrinsic::sqrt, x);
  if (name == "rcp")
    return ir.CreateFDiv(ConstantFP::get(x[0]->getType(), 1), x[0]);
  return ir.CreateBinOp(name == "add"   ? Instruction::FAdd
                        : name == "sub" ? Instruction::FSub
                        : name == "mul" ? Instruction::FMul
                                        : Instruction::FDiv,
                        x[0], x[1]);
}

Value *emitDirected(Operation &op, StringRef name, StringRef rounding, ArrayRef<Value *> x) {
  const bool isDouble = x[0]->getType()->isDoubleTy();
  const std::string function =
      name == "fma" ? isDouble ? "__fma" : "__fmaf" : (isDouble ? "__d" : "__f") + name.str();
  const StringRef arguments = StringRef("a, b, c").take_front(3 * x.size() - 2);
  return op.library.emit(op.ir, function + "_" + rounding + "(" + arguments + ")", x[0]->getType(),
                         x);
}

Value *toBits(Builder &ir, Value *value) {
  return ir.CreateBitCast(value, ir.getIntNTy(value->getType()->getScalarSizeInBits()));
}

} // namespace

void lowerFloatArithmetic(Operation &op) {
  Builder &ir = op.ir;
  const StringRef name = op.name == "mad" ? "fma" : op.name;
  if (!is_contained({"add", "sub", "mul", "div", "rcp", "sqrt", "fma"}, name))
    throw Refusal{"its type is not an integer's"};
  const DataType type = op.takeType();
  const Reals reals(op);
  op.takeAnyOf({"approx", "full"});
  const StringRef rounding = takeRounding(op);
  if (type.isHalf() && rounding != "rn")
    throw Refusal{"16-bit floats round only to nearest"};
  SmallVector<Value *> x;
  for (unsigned i = 1; i <= (name == "fma" ? 3U : name == "rcp" || name == "sqrt" ? 1U : 2U); ++i)
    x.push_back(reals.read(i, type));

  const auto compute = [&](SmallVector<Value *> operands) {
    if (!type.isHalf() || name != "fma")
      return rounding == "rn" ? emitNearest(ir, name, operands)
                              : emitDirected(op, name, rounding, operands);
    // This is the one that must not be rounded to a float first.
    for (Value *&operand : operands)
      operand = reals.narrow(operand, type);
    return reals.widen(
        op.library.emit(ir, getHalfMath(type) + "::fma(a, b, c)", ir.getInt16Ty(), operands), type);
  };
  Value *result = compute(x);
  // .ftz also flushes a result that reaches the least normal number only because subnormals round
  // more coarsely. Twice the result shows that.
  if (reals.flushes() && !type.isDouble() && is_contained({"mul", "div", "fma"}, name)) {
    for (std::size_t i = 0; i < x.size(); i += 2)
      x[i] = ir.CreateFAdd(x[i], x[i]);
    Value *twice = reals.widen(reals.narrow(compute(x), type), type);
    const auto real = [&](double value) { return ConstantFP::get(ir.getFloatTy(), value); };
    Value *isTiny = ir.CreateFCmpOLT(ir.CreateUnaryIntrinsic(Intrinsic::fabs, twice),
                                     real(type.kind == DataType::Kind::F16 ? 0x1p-13 : 0x1p-125));
    result = ir.CreateSelect(isTiny, ir.CreateCopySign(real(0), result), result);
  }
  reals.write(result, type);
}

void lowerFloatFunction(Operation &op) {
  constexpr std::pair<StringRef, Intrinsic::ID> intrinsics[] = {{"sin", Intrinsic::sin},
                                                                {"cos", Intrinsic::cos},
                                                                {"lg2", Intrinsic::log2},
                                                                {"ex2", Intrinsic::exp2},
                                                                {"rsqrt", Intrinsic::sqrt}};
  const DataType type = op.takeType();
  const Reals reals(op);
  op.takeOneOf({"approx"});
  Value *x = reals.read(1, type);
  for (const auto &[name, intrinsic] : intrinsics)
    if (op.name == name)
      x = op.ir.CreateUnaryIntrinsic(intrinsic, x);
  if (op.name == "rsqrt")
    x = emitNearest(op.ir, "rcp", x);
  if (op.name == "tanh")
    x = op.library.emit(op.ir, "tanh(a)", x->getType(), x);
  reals.write(x, type);
}

void lowerFloatSign(Operation &op) {
  Builder &ir = op.ir;
  const DataType type = op.takeType();
  if (op.name == "copysign") { // On the bits, since Oclgrind's own would change a NaN.
    const DataType bits = u64.withBits(type.bits);
    const APInt sign = APInt::getSignMask(type.bits);
    Value *size = ir.CreateAnd(op.read(2, bits), ~sign);
    return op.write(ir.CreateOr(ir.CreateAnd(op.read(1, bits), sign), size));
  }
  const Reals reals(op);
  Value *a = reals.read(1, type);
  reals.write(op.name == "neg" ? ir.CreateFNeg(a) : ir.CreateUnaryIntrinsic(Intrinsic::fabs, a),
              type);
}

/// Here -0 is less than +0. A NaN loses to any number, unless .NaN says that it wins.
void lowerFloatExtreme(Operation &op) {
  Builder &ir = op.ir;
  const DataType type = op.takeType();
  const Reals reals(op);
  Value *a = reals.read(1, type), *b = reals.read(2, type), *sign = nullptr;
  if (op.take("xorsign") && !op.takeOneOf({"abs"}).empty()) {
    sign =
        ir.CreateBitCast(ir.CreateXor(toBits(ir, op.read(1, type)), toBits(ir, op.read(2, type))),
                         ir.getIntNTy(type.bits));
    a = ir.CreateUnaryIntrinsic(Intrinsic::fabs, a);
    b = ir.CreateUnaryIntrinsic(Intrinsic::fabs, b);
  }
  Value *low = op.name == "min" ? a : b, *high = op.name == "min" ? b : a;
  Value *choosesFirst = ir.CreateSelect(ir.CreateFCmpOEQ(a, b), ir.CreateIsNeg(toBits(ir, low)),
                                        ir.CreateFCmpOLT(low, high));
  Value *tested = op.take("NaN") ? a : b;
  Value *result =
      ir.CreateSelect(ir.CreateOr(choosesFirst, ir.CreateFCmpUNO(tested, tested)), a, b);
  if (sign)
    result = ir.CreateSelect(ir.CreateIsNeg(sign), ir.CreateFNeg(result), result);
  reals.write(result, type);
}

} // namespace streamexecutor::compiler::assembly
