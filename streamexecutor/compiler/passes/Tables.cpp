#include "compiler/passes/Tables.h"

#include <llvm/ADT/SetVector.h>

namespace streamexecutor::compiler {

void copyTables(Function &function, function_ref<bool(const GlobalVariable &)> isCopied) {
  // Filling one table may name another.
  SetVector<GlobalVariable *> used;
  for (bool changed = true; std::exchange(changed, false);)
    for (GlobalObject *global : findReferences(function)) {
      auto *table = dyn_cast<GlobalVariable>(global);
      if (!table || !isCopied(*table) || !used.insert(table))
        continue;
      Builder(&function.getEntryBlock().front())
          .CreateAlignedStore(table->getInitializer(), table, table->getAlign());
      changed = true;
    }
  for (GlobalVariable *table : used)
    replaceIn(function, *table, [&](Builder &ir) {
      AllocaInst *copy = ir.CreateAlloca(table->getValueType());
      copy->setAlignment(std::max(copy->getAlign(), table->getAlign().valueOrOne()));
      return copy;
    });
}

} // namespace streamexecutor::compiler
