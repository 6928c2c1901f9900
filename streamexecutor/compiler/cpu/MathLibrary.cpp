#include "compiler/cpu/MathLibrary.h"

#include "compiler/passes/GpuArithmetic.h"

namespace streamexecutor::compiler {
namespace {

constexpr StringRef vectorFormAttribute = "se-vector-form";

/// Each with its bound in tenths of an ulp, as SLEEF's names have it. The hyperbolic functions that
/// are missing, and log1p, overflow early in SLEEF, so the C library keeps them.
constexpr std::pair<StringRef, StringRef> mathFunctions[] = {
    {"sin", "u10"},   {"cos", "u10"},   {"tan", "u10"},  {"asin", "u10"},  {"acos", "u10"},
    {"atan", "u10"},  {"atan2", "u10"}, {"exp", "u10"},  {"exp2", "u10"},  {"exp10", "u10"},
    {"expm1", "u10"}, {"log", "u10"},   {"log2", "u10"}, {"log10", "u10"}, {"pow", "u10"},
    {"tanh", "u10"},  {"atanh", "u10"}, {"cbrt", "u10"}, {"erf", "u10"},   {"hypot", "u05"}};

StringRef getInstructionSet(const Target &target) {
  if (target.has("neon"))
    return "advsimd";
  return target.has("avx512f") ? "avx512f" : target.has("avx2") ? "avx2" : "sse2";
}

Function *declare(Module &module, const Twine &name, Type *type, unsigned parameterCount,
                  const Target &target) {
  auto *signature = FunctionType::get(type, SmallVector<Type *>(parameterCount, type), false);
  auto *function = cast<Function>(module.getOrInsertFunction(name.str(), signature).getCallee());
  target.configure(*function);
  function->setDoesNotAccessMemory();
  function->setWillReturn();
  function->addFnAttr(Attribute::NonLazyBind);
  return function;
}

/// Null if SLEEF is not to compute the function called `name`, which has no suffix for its type.
Value *emitMathCall(Builder &ir, StringRef name, ArrayRef<Value *> arguments,
                    const Target &target) {
  const auto *known =
      find_if(mathFunctions, [&](const auto &entry) { return entry.first == name; });
  if (known == std::end(mathFunctions))
    return nullptr;
  Type *type = arguments[0]->getType();
  const bool fuses = getInstructionSet(target) != "sse2";
  const std::string start =
      (Twine("Sleef_") + (fuses ? "finz_" : "cinz_") + name + (type->isFloatTy() ? "f" : "d"))
          .str();
  Function *scalar = declare(*ir.GetInsertBlock()->getModule(),
                             start + "1_" + known->second + (fuses ? "purecfma" : "purec"), type,
                             arguments.size(), target);
  const unsigned lanes = 8 * target.getVectorBytes() / type->getScalarSizeInBits();
  scalar->addFnAttr(vectorFormAttribute,
                    (start + Twine(lanes) + "_" + known->second + getInstructionSet(target)).str());
  return ir.CreateCall(scalar, arguments);
}

/// On a GPU a NaN loses to a number, and -0 is less than 0.
Value *emitExtreme(Builder &ir, bool isLesser, Value *a, Value *b) {
  if (isa<Constant>(a))
    std::swap(a, b);
  const auto *constant = dyn_cast<ConstantFP>(b);
  Value *result =
      ir.CreateSelect(ir.CreateFCmp(isLesser ? CmpInst::FCMP_OLT : CmpInst::FCMP_OGT, a, b), a, b);
  // A tie has gone to b, which can be wrong only if that is the losing zero.
  if (!constant || (constant->isZero() && constant->isNegative() != isLesser)) {
    Type *bits = ir.getIntNTy(a->getType()->getScalarSizeInBits());
    Value *tie = ir.CreateBinOp(isLesser ? Instruction::Or : Instruction::And,
                                ir.CreateBitCast(a, bits), ir.CreateBitCast(b, bits));
    result = ir.CreateSelect(ir.CreateFCmpOEQ(a, b), ir.CreateBitCast(tie, a->getType()), result);
  }
  return constant && !constant->isNaN() ? result
                                        : ir.CreateSelect(ir.CreateFCmpUNO(b, b), a, result);
}

/// For the functions whose results C leaves open in places, and CUDA does not. Otherwise null.
Value *emitGpuMeaning(Builder &ir, StringRef name, ArrayRef<Value *> arguments, Type *result) {
  if (is_contained({"minnum", "fmin", "maxnum", "fmax"}, name))
    return emitExtreme(ir, name.contains("min"), arguments[0], arguments[1]);
  if (!is_contained({"lrint", "llrint", "lround", "llround"}, name))
    return nullptr;
  Value *whole = ir.CreateUnaryIntrinsic(
      name.ends_with("rint") ? Intrinsic::rint : Intrinsic::round, arguments[0]);
  return emitGpuConversion(ir, whole, result, true);
}

} // namespace

void useMathLibrary(Function &function, const Target &target) {
  for (CallInst *call : collect<CallInst>(function)) {
    const Function *callee = call->getCalledFunction();
    if (!callee || !callee->isDeclaration() || call->arg_empty())
      continue;
    const SmallVector<Value *> arguments(call->args());
    const Type *type = arguments[0]->getType();
    StringRef name = callee->getName();
    if (!type->isFloatTy() && !type->isDoubleTy())
      continue;
    if (name.consume_front("llvm."))
      name = name.split('.').first;
    else if (type->isFloatTy() && !name.consume_back("f"))
      continue;

    Builder ir(call);
    if (name == "sincos" && arguments.size() == 3) {
      ir.CreateStore(emitMathCall(ir, "sin", arguments[0], target), arguments[1]);
      ir.CreateStore(emitMathCall(ir, "cos", arguments[0], target), arguments[2]);
      call->eraseFromParent();
    } else if (Value *defined = emitGpuMeaning(ir, name, arguments, call->getType())) {
      replace(call, defined);
    } else if (Value *result = emitMathCall(ir, name, arguments, target)) {
      replace(call, result);
    }
  }
}

Function *getVectorForm(Function &scalar, const Target &target) {
  const Attribute name = scalar.getFnAttribute(vectorFormAttribute);
  if (!name.isValid())
    return nullptr;
  Type *element = scalar.getReturnType();
  Type *type =
      FixedVectorType::get(element, 8 * target.getVectorBytes() / element->getScalarSizeInBits());
  return declare(*scalar.getParent(), name.getValueAsString(), type, scalar.arg_size(), target);
}

} // namespace streamexecutor::compiler
