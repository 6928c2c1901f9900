#include "compiler/passes/Assembly.h"

#include <llvm/IR/InlineAsm.h>

namespace streamexecutor::compiler {

bool isInlinePtx(const CallInst &call) {
  const auto *assembly = dyn_cast<InlineAsm>(call.getCalledOperand());
  return assembly && (!StringRef(assembly->getAsmString()).trim().empty() || call.arg_size() != 0 ||
                      !call.getType()->isVoidTy());
}

void replaceEmptyAssembly(Function &function) {
  for (CallInst *call : collect<CallInst>(function))
    if (call->isInlineAsm() && !isInlinePtx(*call)) {
      Builder(call).CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
      call->eraseFromParent();
    }
}

} // namespace streamexecutor::compiler
