#include "compiler/passes/Ir.h"

#include <streamexecutor/kit/detail/CudaToolkit.h>

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/ReplaceConstant.h>

namespace streamexecutor::compiler {

std::string describePlace(const Instruction &instruction) {
  static const std::string toolkit = kit::findCudaHeaders().native();
  std::string found = "an unknown line";
  for (const DILocation *place = instruction.getDebugLoc(); place; place = place->getInlinedAt())
    if (place->getLine() != 0 && !place->getFilename().contains("<se-compile>")) {
      found = (place->getFilename() + ":" + Twine(place->getLine())).str();
      if (toolkit.empty() || !found.starts_with(toolkit))
        break;
    }
  return found;
}

SmallVector<GlobalObject *> findReferences(Function &function) {
  SetVector<Constant *> constants;
  const auto addOperands = [&](User &user) {
    for (Value *operand : user.operands())
      if (isa<GlobalValue, ConstantExpr, ConstantAggregate>(operand))
        constants.insert(cast<Constant>(operand));
  };
  for (Instruction &instruction : instructions(function))
    addOperands(instruction);
  SmallVector<GlobalObject *> found;
  for (std::size_t i = 0; i < constants.size(); ++i) { // NOLINT(modernize-loop-convert)
    if (auto *global = dyn_cast<GlobalObject>(constants[i]))
      found.push_back(global);
    else
      addOperands(*constants[i]);
  }
  return found;
}

void replaceIn(Function &function, GlobalObject &global, function_ref<Value *(Builder &)> make) {
  convertUsersOfConstantsToInstructions({&global}, &function);
  Builder ir(&function.getEntryBlock().front());
  SmallVector<Use *> uses;
  for (Use &use : global.uses())
    if (auto *user = dyn_cast<Instruction>(use.getUser()); user && user->getFunction() == &function)
      uses.push_back(&use);
  Value *value = uses.empty() ? nullptr : make(ir);
  for (Use *use : uses)
    use->set(value);
}

} // namespace streamexecutor::compiler
