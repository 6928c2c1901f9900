#include "compiler/passes/Kernels.h"

#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace streamexecutor::compiler {

SmallVector<Function *> takeKernels(Module &module, const kit::CodeBundle &bundle) {
  if (NamedMDNode *annotations = module.getNamedMetadata("nvvm.annotations"))
    annotations->eraseFromParent();
  removeFromUsedLists(module, [](Constant *) { return true; });
  for (GlobalObject &global : module.global_objects()) {
    global.setComdat(nullptr);
    if (!global.isDeclaration() && !global.hasPrivateLinkage())
      global.setLinkage(GlobalValue::InternalLinkage);
  }
  for (const auto *symbols : {&bundle.functions, &bundle.globals})
    for (const kit::Symbol &symbol : *symbols)
      module.getNamedGlobal(symbol.symbol)->setLinkage(GlobalValue::ExternalLinkage);
  SmallVector<Function *> kernels;
  for (const kit::Symbol &symbol : bundle.kernels) {
    GlobalVariable *holder = module.getNamedGlobal(symbol.symbol);
    ValueToValueMapTy copies;
    Function *kernel = CloneFunction(cast<Function>(holder->getInitializer()), copies);
    kernel->takeName(holder);
    kernel->setLinkage(GlobalValue::ExternalLinkage);
    holder->eraseFromParent();
    kernels.push_back(kernel);
  }
  return kernels;
}

} // namespace streamexecutor::compiler
