#include "compiler/passes/Inlining.h"

#include "compiler/passes/Primitives.h"

#include <llvm/ADT/SCCIterator.h>
#include <llvm/Analysis/CallGraph.h>

namespace streamexecutor::compiler {
namespace {

/// The most instructions that all copies of one function may add up to.
constexpr std::uint64_t inliningBudget = 50'000;

/// Gives whether there is a call to inline.
bool chooseFunctions(Module &module) {
  const CallGraph graph(module);
  DenseMap<const Function *, std::uint64_t> inlinedSizes;
  bool found = false;
  for (auto cycle = scc_begin(&graph); !cycle.isAtEnd(); ++cycle) {
    for (const CallGraphNode *node : *cycle) {
      Function *function = node->getFunction();
      if (!function || function->isDeclaration())
        continue;
      std::uint64_t size = function->getInstructionCount();
      for (CallInst *call : collect<CallInst>(*function)) {
        size += inlinedSizes.lookup(call->getCalledFunction());
        call->removeFnAttr(Attribute::NoInline);
      }
      const std::uint64_t calls = count_if(function->uses(), [](const Use &use) {
        const auto *call = dyn_cast<CallInst>(use.getUser());
        return call && call->isCallee(&use);
      });
      const bool inlines =
          !cycle.hasCycle() && (calls == 1 || size < 100 || size * calls <= inliningBudget ||
                                function->hasFnAttribute(waitsAttribute) ||
                                function->hasFnAttribute(mustInlineAttribute));
      function->removeFnAttr(inlines ? Attribute::NoInline : Attribute::AlwaysInline);
      function->addFnAttr(inlines ? Attribute::AlwaysInline : Attribute::NoInline);
      inlinedSizes[function] = inlines ? size : 0;
      found |= inlines && calls != 0;
    }
  }
  return found;
}

} // namespace

void inlineFunctions(TargetMachine &machine, Module &module) {
  // Inlining can show what a call through a pointer calls.
  for (int round = 0; round < 3; ++round) {
    markWaitingCalls(module);
    if (!chooseFunctions(module))
      break;
    runPasses(machine, module, "always-inline,globaldce,function(sroa,early-cse)");
  }
}

void markWaitingCalls(Module &module) {
  bool pointersMayWait = false;
  const auto waits = [&](const CallInst &call) {
    const Function *callee = call.getCalledFunction();
    return callee ? callee->hasFnAttribute(waitsAttribute) : pointersMayWait;
  };
  for (Function &function : module)
    if (!function.isDeclaration())
      function.removeFnAttr(waitsAttribute);
  for (bool changed = true; std::exchange(changed, false);)
    for (Function &function : module)
      if (!function.hasFnAttribute(waitsAttribute) &&
          any_of(collect<CallInst>(function), [&](CallInst *call) { return waits(*call); })) {
        function.addFnAttr(waitsAttribute);
        pointersMayWait |= function.hasAddressTaken();
        changed = true;
      }

  for (Function &function : module) {
    if (!function.isIntrinsic() && !function.hasFnAttribute(waitsAttribute))
      function.setNotConvergent();
    for (CallInst *call : collect<CallInst>(function)) {
      call->setAttributes(
          call->getAttributes().removeFnAttribute(module.getContext(), waitsAttribute));
      if (waits(*call))
        call->addFnAttr(Attribute::get(module.getContext(), waitsAttribute));
      else
        call->setNotConvergent();
    }
  }
}

} // namespace streamexecutor::compiler
