#include "compiler/cpu/Imports.h"

#include "compiler/cpu/Runtime.h"
#include "compiler/passes/AddressSpaces.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace streamexecutor::compiler {
namespace {

bool isPlainConstant(const GlobalValue *global) {
  const auto *variable = dyn_cast<GlobalVariable>(global);
  return variable && variable->isConstant() && variable->hasInitializer() &&
         !variable->getInitializer()->needsRelocation();
}

} // namespace

void addExportTable(Module &module, ArrayRef<Function *> kernels) {
  SetVector<Constant *> exports;
  for (Function *kernel : kernels)
    for (GlobalObject *global : findReferences(*kernel))
      if (!global->isDeclaration() && !isSharedVariable(global) &&
          !(isPlainConstant(global) && global->hasGlobalUnnamedAddr()))
        exports.insert(global);
  auto *type = ArrayType::get(PointerType::get(module.getContext(), 0), exports.size());
  new GlobalVariable(module, type, true, GlobalValue::ExternalLinkage,
                     ConstantArray::get(type, exports.getArrayRef()), exportsSymbol);
}

std::unique_ptr<Module> cloneForSpecializing(const Module &module, ArrayRef<Function *> kernels) {
  ValueToValueMapTy copies;
  return CloneModule(module, copies, [&](const GlobalValue *global) {
    return is_contained(kernels, global) || isPlainConstant(global) || isSharedVariable(global) ||
           global->getName() == exportsSymbol;
  });
}

void importFromTable(Function &function) {
  const Constant *table = function.getParent()->getNamedGlobal(exportsSymbol)->getInitializer();
  const SmallVector<GlobalObject *> used = findReferences(function);
  for (unsigned i = 0; i < table->getNumOperands(); ++i)
    if (auto *global = cast<GlobalObject>(table->getOperand(i)); is_contained(used, global))
      replaceIn(function, *global, [&](Builder &ir) {
        Value *exports = emitContextLoad(ir, ir.getPtrTy(), offsetof(Context, exports));
        LoadInst *address =
            ir.CreateLoad(ir.getPtrTy(), ir.CreateConstGEP1_32(ir.getPtrTy(), exports, i));
        address->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(ir.getContext(), {}));
        return address;
      });
}

} // namespace streamexecutor::compiler
