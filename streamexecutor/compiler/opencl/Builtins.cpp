#include "compiler/opencl/Builtins.h"

namespace streamexecutor::compiler::opencl {
namespace {

constexpr StringRef patternAttribute = "se-opencl";
constexpr StringRef barrierPattern = "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)";

} // namespace

CallInst *emitBuiltin(Builder &ir, const Twine &pattern, Type *result, ArrayRef<Value *> arguments,
                      Effects effects) {
  const SmallVector<Type *> types(
      map_range(arguments, [](Value *value) { return value->getType(); }));
  FunctionType *type = FunctionType::get(result, types, false);
  std::string name;
  raw_string_ostream(name) << "opencl " << pattern << " as " << *type;
  auto *function =
      cast<Function>(ir.GetInsertBlock()->getModule()->getOrInsertFunction(name, type).getCallee());
  function->addFnAttr(patternAttribute, pattern.str());
  function->setDoesNotThrow();
  function->setWillReturn();
  if (effects == Effects::None)
    function->setDoesNotAccessMemory();
  if (effects == Effects::Waits) {
    function->setConvergent();
    function->addFnAttr(Attribute::NoMerge);
  }
  return ir.CreateCall(function, arguments);
}

StringRef getPattern(const CallInst &call) {
  return call.getFnAttr(patternAttribute).getValueAsString();
}

void emitBarrier(Builder &ir) {
  emitBuiltin(ir, barrierPattern, ir.getVoidTy(), {}, Effects::Waits);
}

bool isBarrier(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  return call && getPattern(*call) == barrierPattern;
}

} // namespace streamexecutor::compiler::opencl
