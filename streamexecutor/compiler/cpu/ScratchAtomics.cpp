#include "compiler/cpu/ScratchAtomics.h"

#include "compiler/passes/Primitives.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace streamexecutor::compiler {

bool isInScratch(const Value *pointer) {
  SmallVector<const Value *> objects;
  getUnderlyingObjects(pointer, objects, nullptr, 0);
  return all_of(objects, [](const Value *object) {
    return isPointer(object, Pointer::Shared) || isPointer(object, Pointer::Private);
  });
}

void markScratchAtomics(Function &function) {
  const auto mark = [](auto *atomic) {
    if (isInScratch(atomic->getPointerOperand()))
      atomic->setSyncScopeID(SyncScope::SingleThread);
  };
  for_each(collect<AtomicRMWInst>(function), mark);
  for_each(collect<AtomicCmpXchgInst>(function), mark);
}

void lowerScratchAtomics(Function &function) {
  for (Instruction *instruction : collect(function)) {
    if (getAtomicSyncScopeID(instruction) != SyncScope::SingleThread)
      continue;
    if (auto *update = dyn_cast<AtomicRMWInst>(instruction))
      lowerAtomicRMWInst(update);
    else if (auto *swap = dyn_cast<AtomicCmpXchgInst>(instruction))
      lowerAtomicCmpXchgInst(swap);
  }
}

} // namespace streamexecutor::compiler
