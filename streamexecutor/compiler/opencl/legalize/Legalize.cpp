#include "compiler/opencl/legalize/Legalize.h"

#include "compiler/opencl/MathFunctions.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/ReplaceConstant.h>

namespace streamexecutor::compiler::opencl {

void legalize(TargetMachine &machine, Function &function, bool fastMath) {
  // The passes from here on split blocks, and an array must stay in the first.
  for (AllocaInst *array : collect<AllocaInst>(function))
    if (isa<Constant>(array->getArraySize()))
      array->moveBeforePreserving(function.getEntryBlock(), function.getEntryBlock().begin());
  // An aggregate may hold vectors, and an intrinsic may give an aggregate.
  splitAggregates(function);
  splitVectorAccesses(function, false);
  runPasses(machine, function, "scalarizer,expand-large-div-rem");
  useMathBuiltins(function, fastMath);
  expandIntrinsics(function);
  expandCopies(function);
  expandAtomics(function);
  splitAggregates(function);
  splitAccesses(function);
  signIndices(function);
  runPasses(machine, function, "adce");
}

void finishForWriting(TargetMachine &machine, Function &function, bool joinsAccesses) {
  runPasses(machine, function, "mem2reg,early-cse,simplifycfg,early-cse,adce");
  // That pass takes time with the cube of a block's accesses.
  const auto isSmall = [](const BasicBlock &block) {
    return count_if(block, IsaPred<LoadInst, StoreInst>) <= 4096;
  };
  if (joinsAccesses && all_of(function, isSmall))
    runPasses(machine, function, "load-store-vectorizer");
  splitVectorAccesses(function, true);
  SetVector<Constant *> expressions;
  for (Instruction &instruction : instructions(function))
    for (Value *operand : instruction.operands())
      if (auto *expression = dyn_cast<ConstantExpr>(operand))
        expressions.insert(expression);
  // One within another becomes an operand in its turn.
  for (std::size_t i = 0; i < expressions.size(); ++i) // NOLINT(modernize-loop-convert)
    for (Value *operand : expressions[i]->operands())
      if (auto *expression = dyn_cast<ConstantExpr>(operand))
        expressions.insert(expression);
  convertUsersOfConstantsToInstructions(expressions.getArrayRef(), &function, false, true);
}

} // namespace streamexecutor::compiler::opencl
