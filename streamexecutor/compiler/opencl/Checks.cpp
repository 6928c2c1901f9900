#include "compiler/opencl/Checks.h"

#include "compiler/Options.h"
#include "compiler/opencl/MathFunctions.h"
#include "compiler/passes/AddressSpaces.h"

#include <llvm/Demangle/Demangle.h>

namespace streamexecutor::compiler::opencl {
namespace {

/// The device library declares these, but OpenCL has nothing for them.
bool isMissingFromOpenCl(StringRef name) {
  return is_contained({"malloc", "aligned_alloc", "__mulsc3", "__muldc3", "__divsc3", "__divdc3"},
                      name);
}

bool isSupplied(const GlobalObject &global) {
  const StringRef name = global.getName();
  if (const auto *variable = dyn_cast<GlobalVariable>(&global))
    return variable->hasAttribute(sharedAttribute) ||
           is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim"}, name);
  return !getRefusal(dyn_cast<Function>(&global)).empty() || name.starts_with("llvm.") ||
         name.starts_with("__se_") || name == "printf" || name == "free" || isMathFunction(name) ||
         isMissingFromOpenCl(name);
}

bool touches(const Instruction &instruction, Type::TypeID kind) {
  const auto matches = [&](const Value *value) {
    return value->getType()->getScalarType()->getTypeID() == kind;
  };
  return matches(&instruction) || any_of(instruction.operands(), matches);
}

/// Empty if there is nothing against it.
std::string findObstacle(const Instruction &instruction) {
  if (const auto *array = dyn_cast<AllocaInst>(&instruction); array && !array->isStaticAlloca())
    return "a local array of variable size";
  if (touches(instruction, Type::HalfTyID) || touches(instruction, Type::BFloatTyID))
    return "a 16-bit float";
  const auto *call = dyn_cast<CallInst>(&instruction);
  if (!call)
    return "";
  const StringRef name = call->getCalledOperand()->getName();
  if (call->getIntrinsicID() == Intrinsic::vastart)
    return "a variadic function";
  const bool isDeclared = call->getCalledFunction() && call->getCalledFunction()->isDeclaration();
  return isDeclared && isMissingFromOpenCl(name) ? ("'" + name + "'").str() : "";
}

bool isPrintf(const User *user) {
  const auto *call = dyn_cast<CallInst>(user);
  return call && call->getCalledOperand()->getName() == "printf";
}

} // namespace

llvm::Error checkDefinitions(Module &module) {
  std::string messages;
  for (Function &function : module)
    for (const GlobalObject *global : findReferences(function)) {
      if (!global->isDeclaration() || isSupplied(*global))
        continue;
      const auto user = find_if(global->users(), IsaPred<Instruction>);
      const std::string place =
          user == global->user_end() ? "" : describePlace(*cast<Instruction>(*user)) + ": ";
      const std::string message =
          place + "error: undefined symbol: " + demangle(global->getName()) + "\n";
      messages += StringRef(messages).contains(message) ? "" : message;
    }
  return messages.empty() ? llvm::Error::success() : makeError(messages);
}

void refuseConstructs(Function &function, Refusals &refusals) {
  // With no malloc there is nothing to free, but every virtual destructor has a form that would.
  for (CallInst *call : collect<CallInst>(function))
    if (call->getCalledOperand()->getName() == "free")
      call->eraseFromParent();
  for (Instruction *instruction : collect(function))
    if (const std::string what = findObstacle(*instruction); !what.empty())
      isa<CallInst>(instruction) ? refusals.remove(*instruction, what)
                                 : refusals.add(*instruction, what);
}

void refuseCalls(Function &function, Refusals &refusals) {
  for (CallInst *call : collect<CallInst>(function))
    if (const StringRef what = getRefusal(call->getCalledFunction()); !what.empty())
      refusals.remove(*call, what);
}

void refuseDoubles(Function &function, Refusals &refusals) {
  for (const Instruction &instruction : instructions(function)) {
    // These only move a double's bits, as in a copy of a struct.
    if (isa<LoadInst, StoreInst, PHINode, SelectInst, ExtractValueInst, InsertValueInst>(
            instruction))
      continue;
    const bool printsFloat =
        isPrintf(&instruction)
            ? all_of(instruction.operands(),
                     [](const Value *value) {
                       return !value->getType()->isDoubleTy() || isa<FPExtInst, Constant>(value);
                     })
            : isa<FPExtInst>(instruction) && all_of(instruction.users(), isPrintf);
    if (!printsFloat && touches(instruction, Type::DoubleTyID))
      refusals.add(instruction, "a double on this device, which has none; a number such as 0.5 "
                                "is a double, so write 0.5f");
  }
}

} // namespace streamexecutor::compiler::opencl
