#include "compiler/ptx/Libclc.h"

#include "compiler/passes/GpuArithmetic.h"

namespace streamexecutor::compiler {
namespace {

constexpr StringRef libclcAttribute = "se-libclc";

/// A GPU has instructions for these, so LLVM's intrinsics of the same names need no library.
constexpr StringRef gpuFunctions[] = {"ceil", "copysign",  "fabs", "floor", "fma",  "fmax",
                                      "fmin", "nearbyint", "rint", "round", "sqrt", "trunc"};

constexpr StringRef libraryFunctions[] = {
    "acos",    "acosh", "asin",      "asinh", "atan",  "atan2",     "atanh",  "cbrt",
    "cos",     "cosh",  "erf",       "erfc",  "exp",   "exp10",     "exp2",   "expm1",
    "fdim",    "fmod",  "frexp",     "hypot", "ilogb", "ldexp",     "lgamma", "llrint",
    "llround", "log",   "log10",     "log1p", "log2",  "logb",      "lrint",  "lround",
    "modf",    "nan",   "nextafter", "pow",   "powi",  "remainder", "remquo", "scalbln",
    "scalbn",  "sin",   "sincos",    "sinh",  "tan",   "tanh",      "tgamma"};

/// The name with no mark of its type, or empty if the function needs nothing from here.
StringRef findPlainName(const Function &function) {
  StringRef name = function.getName();
  if (name.consume_front("llvm.")) {
    name = name.split('.').first;
    return is_contained(libraryFunctions, name) ? name : "";
  }
  const auto isKnown = [&] {
    return is_contained(libraryFunctions, name) || is_contained(gpuFunctions, name);
  };
  return isKnown() || (name.consume_back("f") && isKnown()) ? name : "";
}

/// `pointee` is the mangled type that a pointer among the arguments points to.
Value *callLibclc(Builder &ir, StringRef name, Type *result, ArrayRef<Value *> arguments,
                  char pointee = 'i') {
  std::string symbol = ("_Z" + Twine(name.size()) + name).str();
  SmallVector<Type *> types;
  for (const Value *argument : arguments) {
    const Type *type = types.emplace_back(argument->getType());
    symbol += type->isPointerTy()  ? std::string{'P', pointee}
              : type->isFloatTy()  ? "f"
              : type->isDoubleTy() ? "d"
                                   : "i";
  }
  FunctionCallee callee = ir.GetInsertBlock()->getModule()->getOrInsertFunction(
      symbol, FunctionType::get(result, types, false));
  cast<Function>(callee.getCallee())->addFnAttr(libclcAttribute);
  return ir.CreateCall(callee, arguments);
}

/// Null for a function with no result.
Value *emitMath(Builder &ir, StringRef name, Type *result, SmallVector<Value *> arguments) {
  if (name == "nan")
    return ConstantFP::getNaN(result);
  Value *x = arguments[0];
  Type *real = x->getType();
  if (name == "sincos") {
    ir.CreateStore(callLibclc(ir, "sin", real, x), arguments[1]);
    ir.CreateStore(callLibclc(ir, "cos", real, x), arguments[2]);
    return nullptr;
  }
  if (name.starts_with("l") && (name.ends_with("rint") || name.ends_with("round")))
    return emitGpuConversion(
        ir, ir.CreateUnaryIntrinsic(name.ends_with("rint") ? Intrinsic::rint : Intrinsic::round, x),
        result, true);
  if (name == "frexp" && result->isStructTy()) { // The intrinsic gives a pair.
    Value *exponent = ir.CreateAlloca(ir.getInt32Ty());
    Value *pair = ir.CreateInsertValue(PoisonValue::get(result),
                                       callLibclc(ir, name, real, {x, exponent}), 0);
    return ir.CreateInsertValue(pair, ir.CreateLoad(ir.getInt32Ty(), exponent), 1);
  }
  if (name == "ilogb") // CUDA and OpenCL differ for these two.
    return ir.CreateSelect(ir.CreateFCmpUEQ(x, ConstantFP::getZero(real)), ir.getInt32(INT32_MIN),
                           callLibclc(ir, name, result, x));
  if (name == "scalbln") {
    constexpr std::int64_t farEnough = 1 << 20;
    Value *n = ir.CreateBinaryIntrinsic(Intrinsic::smin, arguments[1], ir.getInt64(farEnough));
    n = ir.CreateBinaryIntrinsic(Intrinsic::smax, n, ir.getInt64(-farEnough));
    arguments[1] = ir.CreateTrunc(n, ir.getInt32Ty());
  }
  const StringRef own = name.starts_with("scalb") ? "ldexp"
                        : name == "nearbyint"     ? "rint"
                        : name == "powi"          ? "pown"
                                                  : name;
  return callLibclc(ir, own, result, arguments,
                    name != "modf"      ? 'i'
                    : real->isFloatTy() ? 'f'
                                        : 'd');
}

} // namespace

void useLibclc(Module &module) {
  // LLVM's own code for a remainder is not exact.
  forEachDefinition(module, [](Function &function) {
    for (BinaryOperator *operation : collect<BinaryOperator>(function))
      if (Builder ir(operation); operation->getOpcode() == Instruction::FRem)
        replace(operation, callLibclc(ir, "fmod", operation->getType(),
                                      {operation->getOperand(0), operation->getOperand(1)}));
  });
  for (Function &declared : make_early_inc_range(module)) {
    const StringRef name = declared.isDeclaration() ? findPlainName(declared) : "";
    if (name.empty() || declared.arg_empty())
      continue;
    Function *defined = Function::Create(declared.getFunctionType(), GlobalValue::InternalLinkage,
                                         "__se_" + name, module);
    Builder ir(BasicBlock::Create(module.getContext(), "", defined));
    ir.CreateRet(emitMath(ir, name, defined->getReturnType(),
                          SmallVector<Value *>(make_pointer_range(defined->args()))));
    declared.replaceAllUsesWith(defined);
    declared.eraseFromParent();
  }
}

bool callsLibclc(const Module &module) {
  return any_of(module,
                [](const Function &function) { return function.hasFnAttribute(libclcAttribute); });
}

} // namespace streamexecutor::compiler
