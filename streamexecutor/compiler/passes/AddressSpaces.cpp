#include "compiler/passes/AddressSpaces.h"

namespace streamexecutor::compiler {
namespace {

constexpr unsigned sharedAddressSpace = 3, constantAddressSpace = 4;

/// Clang casts a variable to a generic pointer wherever it is used.
void replaceVariable(GlobalVariable &old, GlobalVariable &generic) {
  for (User *user : make_early_inc_range(old.users()))
    if (auto *cast = dyn_cast<ConstantExpr>(user); cast && cast->getType() == generic.getType())
      cast->replaceAllUsesWith(&generic);
  old.replaceAllUsesWith(ConstantExpr::getAddrSpaceCast(&generic, old.getType()));
  old.eraseFromParent();
}

} // namespace

void removeAddressSpaces(Module &module) {
  GlobalVariable *dynamic = nullptr;
  for (GlobalVariable &old : make_early_inc_range(module.globals())) {
    if (old.getAddressSpace() == 0)
      continue;
    const bool isShared = old.getAddressSpace() == sharedAddressSpace;
    // All `extern __shared__` arrays must be one, or LLVM would take it that they do not overlap.
    const bool isDynamic = isShared && old.isDeclaration();
    if (isDynamic && dynamic) {
      replaceVariable(old, *dynamic);
      continue;
    }
    auto *generic =
        new GlobalVariable(module, old.getValueType(), old.isConstant(), old.getLinkage(),
                           old.hasInitializer() ? old.getInitializer() : nullptr, "", &old,
                           GlobalValue::NotThreadLocal, 0);
    generic->copyAttributesFrom(&old);
    generic->takeName(&old);
    if (isShared)
      generic->addAttribute(sharedAttribute);
    if (old.getAddressSpace() == constantAddressSpace)
      generic->addAttribute(cudaConstantAttribute);
    if (isDynamic)
      dynamic = generic;
    replaceVariable(old, *generic);
  }
}

bool isSharedVariable(const Value *value) {
  const auto *variable = dyn_cast<GlobalVariable>(value);
  return variable && variable->hasAttribute(sharedAttribute);
}

} // namespace streamexecutor::compiler
