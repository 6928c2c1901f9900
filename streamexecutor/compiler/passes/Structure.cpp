#include "compiler/passes/Structure.h"

#include "compiler/passes/Primitives.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace streamexecutor::compiler {
namespace {

void unifyExits(Function &function) {
  BasicBlock *exit = BasicBlock::Create(function.getContext(), "exit", &function);
  for (BasicBlock &block : function)
    if (Instruction *end = block.getTerminator(); end && isa<ReturnInst, UnreachableInst>(end)) {
      Builder(end).CreateBr(exit);
      end->eraseFromParent();
    }
  Builder(exit).CreateRetVoid();
}

} // namespace

void structure(TargetMachine &machine, Function &kernel) {
  runPasses(machine, kernel, "lower-switch");
  EliminateUnreachableBlocks(kernel);
  runPasses(machine, kernel, "fix-irreducible,loop-simplify");
  for (BranchInst *branch : collect<BranchInst>(kernel))
    if (branch->isConditional() && branch->getSuccessor(0) == branch->getSuccessor(1)) {
      branch->getSuccessor(0)->removePredecessor(branch->getParent(), true);
      Builder(branch).CreateBr(branch->getSuccessor(0));
      branch->eraseFromParent();
    }
  unifyExits(kernel);
  runPasses(machine, kernel, "lcssa");
}

const CallInst *getBarrier(const BasicBlock &block) {
  const Instruction *last = block.getTerminator()->getPrevNode();
  return last && getPrimitive(last) == Primitive::Barrier ? cast<CallInst>(last) : nullptr;
}

} // namespace streamexecutor::compiler
