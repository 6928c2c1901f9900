#include "compiler/opencl/text/Qualifiers.h"

#include <llvm/Analysis/ValueTracking.h>

namespace streamexecutor::compiler::opencl {

Qualifiers::Qualifiers(Function &function, const Pointers &pointers)
    : hasLocalAliases_(any_of(instructions(function), [&](const Instruction &value) {
        return isa<PHINode, SelectInst, IntToPtrInst>(value) && value.getType()->isPointerTy() &&
               is_contained(pointers.getSpaces(&value), Space::Local);
      })) {}

StringRef Qualifiers::get(const Instruction &access, Space space) const {
  if (access.isVolatile())
    return "volatile ";
  const Value *pointer = getLoadStorePointerOperand(&access);
  const Value *named = hasLocalAliases_ ? getUnderlyingObject(pointer, 0) : pointer;
  for (const GEPOperator *step = nullptr;
       (step = dyn_cast<GEPOperator>(named)) && step->hasAllConstantIndices();)
    named = step->getPointerOperand();
  return space == Space::Local && isa<GlobalVariable>(named) ? "SE_ALIASED " : "";
}

} // namespace streamexecutor::compiler::opencl
