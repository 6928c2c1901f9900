#include "compiler/cpu/MathLibrary.h"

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
