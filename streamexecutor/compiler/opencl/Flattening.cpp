#include "compiler/opencl/Flattening.h"

#include "compiler/passes/Primitives.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>
#include <llvm/Demangle/Demangle.h>

namespace streamexecutor::compiler::opencl {
namespace {

constexpr std::uint64_t maxInstructions = 2'000'000;

bool isNumber(const Type *type) { return type->isIntegerTy() || type->isFloatingPointTy(); }

/// The functions that it calls have been judged already.
bool mayStayCall(Function &function) {
  const auto isHarmless = [](const GlobalObject *global) {
    const auto *callee = dyn_cast<Function>(global);
    return callee && !callee->hasFnAttribute(Attribute::AlwaysInline);
  };
  const auto needsKernel = [](const Instruction &instruction) {
    const auto *call = dyn_cast<IntrinsicInst>(&instruction);
    const bool makesPointer =
        isa<IntToPtrInst, LoadInst>(instruction) && instruction.getType()->isPointerTy();
    return makesPointer || isa<PtrToIntInst>(instruction) ||
           getPrimitive(&instruction) != Primitive::None || (call && call->doesNotReturn());
  };
  return all_of(function.getFunctionType()->subtypes(), isNumber) &&
         all_of(findReferences(function), isHarmless) &&
         none_of(instructions(function), needsKernel);
}

/// The groups of functions that call each other, with callees first.
std::vector<SmallVector<Function *>> findCycles(Module &module) {
  const CallGraph graph(module);
  std::vector<SmallVector<Function *>> cycles;
  for (auto cycle = scc_begin(&graph); !cycle.isAtEnd(); ++cycle) {
    cycles.emplace_back();
    for (const CallGraphNode *node : *cycle)
      if (node->getFunction() && !node->getFunction()->isDeclaration())
        cycles.back().push_back(node->getFunction());
  }
  return cycles;
}

} // namespace

void flattenCalls(TargetMachine &machine, Module &module, Refusals &refusals) {
  runPasses(machine, module, "globaldce,function(tailcallelim)");
  DenseMap<const Function *, std::uint64_t> inlinedSizes;
  for (const SmallVector<Function *> &cycle : findCycles(module))
    for (Function *function : cycle) {
      std::uint64_t size = function->getInstructionCount();
      for (CallInst *call : collect<CallInst>(*function)) {
        const Function *callee = call->getCalledFunction();
        const std::uint64_t added = inlinedSizes.lookup(callee);
        if (is_contained(cycle, callee))
          refusals.remove(*call, "recursion ('" + demangle(callee->getName()) + "')");
        else if (added != 0 && size + added > maxInstructions)
          refusals.remove(*call, "a kernel of more than " + Twine(maxInstructions) +
                                     " instructions, counting the functions that it calls");
        else
          size += added;
      }
      if (mayStayCall(*function))
        continue;
      function->removeFnAttr(Attribute::NoInline);
      function->addFnAttr(Attribute::AlwaysInline);
      inlinedSizes[function] = size;
    }
  runPasses(machine, module, "always-inline,globaldce");
}

} // namespace streamexecutor::compiler::opencl
