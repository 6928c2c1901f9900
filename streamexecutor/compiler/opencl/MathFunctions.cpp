#include "compiler/opencl/MathFunctions.h"

#include "compiler/opencl/Builtins.h"
#include "compiler/opencl/text/Spelling.h"

#include <llvm/Demangle/Demangle.h>

namespace streamexecutor::compiler::opencl {
namespace {

using Rule = std::pair<StringRef, StringRef>;

/// OpenCL has these under the same names.
constexpr StringRef sameFunctions[] = {
    "acos",     "acosh", "asin",  "asinh",     "atan",   "atan2",     "atanh",  "cbrt",  "ceil",
    "copysign", "cos",   "cosh",  "erf",       "erfc",   "exp",       "exp10",  "exp2",  "expm1",
    "fabs",     "fdim",  "floor", "fma",       "fmod",   "hypot",     "lgamma", "log",   "log10",
    "log1p",    "log2",  "logb",  "nextafter", "pow",    "remainder", "rint",   "round", "sin",
    "sinh",     "sqrt",  "tan",   "tanh",      "tgamma", "trunc"};

/// Those of device/opencl/Math.cl that have a quick form.
constexpr StringRef fastFunctions[] = {"cos",  "exp", "exp10", "log", "log10",
                                       "log2", "pow", "sin",   "tan"};

constexpr Rule otherFunctions[] = {
    {"nearbyint", "rint($0)"},
    {"roundeven", "rint($0)"},
    {"fmin", "se_math_min($0, $1)"},
    {"fmax", "se_math_max($0, $1)"},
    {"minnum", "se_math_min($0, $1)"},
    {"maxnum", "se_math_max($0, $1)"},
    {"fmuladd", "se_multiply_add($0, $1, $2)"},
    {"ilogb", "isnan($0) || $0 == 0 ? INT_MIN : ilogb($0)"},
    {"nan", "NAN"},
    {"powi", "pown($0, (int)$1)"},
    {"ldexp", "ldexp($0, (int)$1)"},
    {"scalbn", "ldexp($0, (int)$1)"},
    {"scalbln", "ldexp($0, convert_int_sat((long)$1))"},
    {"lrint", "isnan($0) ? LONG_MIN : convert_long_sat(rint($0))"},
    {"llrint", "isnan($0) ? LONG_MIN : convert_long_sat(rint($0))"},
    {"lround", "isnan($0) ? LONG_MIN : convert_long_sat(round($0))"},
    {"llround", "isnan($0) ? LONG_MIN : convert_long_sat(round($0))"},
    // These three, and sincos, have a second result.
    {"frexp", "se_math_mantissa($0)"},
    {"modf", "se_math_fraction($0)"},
    {"remquo", "remainder($0, $1)"},
    {"sincos", "sin($0)"}};

constexpr Rule secondResults[] = {{"frexp", "se_math_exponent($0)"},
                                  {"modf", "trunc($0)"},
                                  {"remquo", "se_math_quotient($0, $1)"},
                                  {"sincos", "cos($0)"}};

constexpr Rule libraryBodies[] = {
    {"float __se::invertRoot<float>(float)", "rsqrt($0)"},
    {"__se::widenFp16(unsigned short)", "se_half_widen($0)"},
    {"__se::narrowToFp16(float)", "se_half_narrow($0)"},
    {"__fdividef(float, float)", "se_math_fast_divide($0, $1)"},
    {"__mul64hi(long long, long long)", "mul_hi((long)$0, (long)$1)"},
    {"__umul64hi(unsigned long long, unsigned long long)", "mul_hi($0, $1)"}};

StringRef findRule(ArrayRef<Rule> rules, StringRef name) {
  const auto *found = find_if(rules, [&](const Rule &rule) { return rule.first == name; });
  return found == rules.end() ? "" : found->second;
}

std::string makeCallPattern(const Twine &name, std::size_t parameterCount) {
  return (name + (parameterCount == 1   ? "($0)"
                  : parameterCount == 2 ? "($0, $1)"
                                        : "($0, $1, $2)"))
      .str();
}

/// The name with no mark of its type, or empty if it is not a math function's.
StringRef getPlainName(StringRef name) {
  const auto isKnown = [](StringRef plain) {
    return is_contained(sameFunctions, plain) || !findRule(otherFunctions, plain).empty();
  };
  if (name.consume_front("llvm."))
    name = name.split('.').first;
  if (!isKnown(name))
    name.consume_back("f");
  return isKnown(name) ? name : "";
}

void lowerMathCall(CallInst &call, StringRef name, bool fastMath) {
  if (name == "nan")
    return replace(&call, ConstantFP::getNaN(call.getType()));
  Builder ir(&call);
  SmallVector<Value *> inputs, outputs;
  for (Value *argument : call.args())
    (argument->getType()->isPointerTy() ? outputs : inputs).push_back(argument);
  Type *real = inputs[0]->getType();
  const bool isFast = fastMath && real->isFloatTy() && is_contained(fastFunctions, name);
  std::string pattern = findRule(otherFunctions, name).str();
  if (pattern.empty())
    pattern = makeCallPattern((isFast ? "se_math_fast_" : "") + name, inputs.size());

  const StringRef secondPattern = findRule(secondResults, name);
  Value *result = emitBuiltin(ir, pattern, secondPattern.empty() ? call.getType() : real, inputs);
  if (!secondPattern.empty()) {
    const bool isWhole = name == "frexp" || name == "remquo";
    Value *second = emitBuiltin(ir, secondPattern, isWhole ? ir.getInt32Ty() : real, inputs);
    if (outputs.empty()) // The intrinsic gives a pair.
      result = ir.CreateInsertValue(
          ir.CreateInsertValue(PoisonValue::get(call.getType()), result, 0), second, 1);
    else
      ir.CreateStore(second, outputs.back());
    if (outputs.size() == 2)
      ir.CreateStore(result, outputs.front());
  }
  replace(&call, result);
}

void lowerClock(CallInst &call) {
  Builder ir(&call);
  emitBuiltin(ir,
              "#ifndef se_math_clock\n  #error " +
                  quote(describePlace(call) + ": this device has no clock") + "\n  #endif\n  ",
              ir.getVoidTy(), {}, Effects::Memory);
  replace(&call, emitBuiltin(ir, "se_math_clock()", call.getType(), {}, Effects::Memory));
}

} // namespace

bool isMathFunction(StringRef name) { return !getPlainName(name).empty(); }

void replaceLibraryBodies(Module &module) {
  forEachDefinition(module, [](Function &function) {
    const std::string signature = demangle(function.getName());
    std::string pattern = findRule(libraryBodies, signature).str();
    if (StringRef name = StringRef(signature).split('(').first;
        name.consume_front("__se_fast_") && is_contained(fastFunctions, name))
      pattern = makeCallPattern("se_math_fast_" + name, function.arg_size());
    if (pattern.empty())
      return;
    function.dropAllReferences();
    Builder ir(BasicBlock::Create(function.getContext(), "", &function));
    const SmallVector<Value *> arguments(make_pointer_range(function.args()));
    ir.CreateRet(emitBuiltin(ir, pattern, function.getReturnType(), arguments));
  });
}

void useMathBuiltins(Function &function, bool fastMath) {
  for (CallInst *call : collect<CallInst>(function))
    if (const Function *callee = call->getCalledFunction(); callee && callee->isDeclaration()) {
      if (callee->getIntrinsicID() == Intrinsic::readcyclecounter)
        lowerClock(*call);
      else if (const StringRef name = getPlainName(callee->getName()); !name.empty())
        lowerMathCall(*call, name, fastMath);
    }
}

} // namespace streamexecutor::compiler::opencl
