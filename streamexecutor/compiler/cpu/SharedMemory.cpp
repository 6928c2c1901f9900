#include "compiler/cpu/SharedMemory.h"

#include "compiler/Options.h"
#include "compiler/passes/AddressSpaces.h"
#include "compiler/passes/Primitives.h"
#include "compiler/passes/Tables.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Demangle/Demangle.h>

namespace streamexecutor::compiler {
namespace {

/// A variable's distance below the pointer, if functions use it.
constexpr StringRef depthAttribute = "se-shared-depth";
/// The module flag with the greatest of those.
constexpr StringRef commonBytesFlag = "se-shared-bytes";

GlobalVariable *asShared(GlobalObject *global) {
  return isSharedVariable(global) ? cast<GlobalVariable>(global) : nullptr;
}

std::uint64_t getBytes(const GlobalVariable &variable) {
  return variable.isDeclaration()
             ? std::uint64_t{0}
             : variable.getParent()->getDataLayout().getTypeAllocSize(variable.getValueType());
}

/// The variables from whose initial values a __shared__ one can be reached.
SmallVector<GlobalVariable *> findTables(Module &module) {
  SetVector<Constant *> holders;
  for (GlobalVariable &variable : module.globals())
    if (asShared(&variable))
      holders.insert(&variable);
  SmallVector<GlobalVariable *> tables;
  for (std::size_t i = 0; i < holders.size(); ++i) // NOLINT(modernize-loop-convert)
    for (User *user : holders[i]->users())
      if (auto *holder = dyn_cast<Constant>(user); holder && holders.insert(holder))
        if (auto *table = dyn_cast<GlobalVariable>(holder))
          tables.push_back(table);
  return tables;
}

} // namespace

llvm::Error copyTablesOfSharedAddresses(Module &module) {
  const SmallVector<GlobalVariable *> tables = findTables(module);
  for (const GlobalVariable *table : tables)
    if (!table->isConstant())
      return makeError("error: the static variable '" + demangle(table->getName()) +
                       "' starts with an address in __shared__ memory, so it must be const\n");
  if (!tables.empty())
    forEachDefinition(module, [&](Function &function) {
      copyTables(function,
                 [&](const GlobalVariable &table) { return is_contained(tables, &table); });
    });
  return llvm::Error::success();
}

std::uint64_t measureSharedMemory(Function &kernel) {
  SetVector<GlobalObject *> reached;
  reached.insert(&kernel);
  std::uint64_t bytes = 0;
  for (std::size_t i = 0; i < reached.size(); ++i) { // NOLINT(modernize-loop-convert)
    if (const GlobalVariable *variable = asShared(reached[i]))
      bytes += getBytes(*variable);
    else if (auto *function = dyn_cast<Function>(reached[i]))
      for (GlobalObject *global : findReferences(*function))
        reached.insert(global);
  }
  return bytes;
}

std::uint64_t placeSharedMemory(Function &function, bool isKernel) {
  Module &module = *function.getParent();
  const auto *common = mdconst::extract_or_null<ConstantInt>(module.getModuleFlag(commonBytesFlag));
  std::uint64_t used = common ? common->getZExtValue() : 0;
  for (GlobalObject *global : findReferences(function)) {
    GlobalVariable *variable = asShared(global);
    if (!variable)
      continue;
    std::uint64_t depth = 0;
    if (variable->hasAttribute(depthAttribute)) {
      variable->getAttribute(depthAttribute).getValueAsString().getAsInteger(10, depth);
    } else if (!variable->isDeclaration()) {
      // An array starts on a cache line, so that a vector of its elements does.
      const std::uint64_t bytes = getBytes(*variable);
      depth = used = alignTo(
          used + bytes, std::max(variable->getAlign().valueOrOne(), Align(bytes < 64 ? 16 : 64)));
      if (!isKernel)
        variable->addAttribute(depthAttribute, std::to_string(depth));
    }
    replaceIn(function, *variable, [&](Builder &ir) {
      return ir.CreatePtrAdd(emit(ir, Pointer::Shared), ir.getInt64(-depth));
    });
  }
  if (!isKernel)
    module.setModuleFlag(
        Module::Max, commonBytesFlag,
        ConstantAsMetadata::get(ConstantInt::get(Type::getInt64Ty(module.getContext()), used)));
  return used;
}

} // namespace streamexecutor::compiler
