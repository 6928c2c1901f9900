#include "compiler/cpu/Prepare.h"

#include "compiler/Stages.h"
#include "compiler/cpu/MathLibrary.h"
#include "compiler/cpu/Retarget.h"
#include "compiler/cpu/Runtime.h"
#include "compiler/cpu/SharedMemory.h"
#include "compiler/passes/GpuArithmetic.h"
#include "compiler/passes/Inlining.h"
#include "compiler/passes/Lockstep.h"
#include "compiler/passes/Parameters.h"
#include "compiler/passes/Primitives.h"
#include "compiler/passes/Rounding.h"
#include "compiler/passes/ThreadIndices.h"

#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace streamexecutor::compiler {
namespace {

/// Leaves only the bundle's symbols visible, and gives each kernel's to a copy of its function.
SmallVector<Function *> takeKernels(Module &module, const kit::CodeBundle &bundle) {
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

void finishFunction(Function &function) {
  placeSharedMemory(function, false);
  lowerForOneThread(function, std::prev(function.arg_end()));
  lowerBlockIndices(function);
  Builder ir(&function.getEntryBlock().front());
  replaceAll(function, Pointer::Shared,
             emitContextLoad(ir, ir.getPtrTy(), offsetof(Context, shared)));
  replaceAll(function, Pointer::Context, std::prev(function.arg_end(), 2));
}

} // namespace

llvm::Expected<SmallVector<Function *>> prepareModule(const Options &options, Module &module,
                                                      const Target &target,
                                                      kit::CodeBundle &bundle) {
  TargetMachine &machine = target.getMachine();
  const auto forEachDefinition = [&](function_ref<void(Function &)> visit) {
    for (Function &function : module)
      if (!function.isDeclaration())
        visit(function);
  };
  // Even a function that nothing calls is checked, as the system's compiler has it checked.
  if (llvm::Error error = checkRunsOnCpu(module))
    return error;
  const SmallVector<Function *> kernels = takeKernels(module, bundle);
  retarget(module, target);
  runPasses(machine, module, "globaldce");
  describePrimitives(module);
  forEachDefinition(defineGpuArithmetic);
  endStage(options, "arithmetic", module);

  for (Function *kernel : kernels)
    copyStructParameters(*kernel);
  forEachDefinition(markSteps);
  markWaitingCalls(module);
  dropRestrictAroundWaits(module);
  runPasses(machine, module, "function(lower-expect,sroa,simplifycfg)");
  inlineFunctions(machine, module);
  if (llvm::Error error = copyTablesOfSharedAddresses(module))
    return error;
  markWaitingCalls(module);
  forEachDefinition(lowerThreadIndices);
  endStage(options, "inline", module);

  forEachDefinition([&](Function &function) {
    optimizeThread(machine, function);
    markSpinLoops(function);
  });
  runPasses(machine, module, "globaldce");
  markWaitingCalls(module);
  endStage(options, "optimize", module);

  for (std::size_t i = 0; i < kernels.size(); ++i)
    bundle.kernels[i].flags = measureSharedMemory(*kernels[i]);
  forEachDefinition([&](Function &function) {
    settleRounding(function, target.hasFma());
    useMathLibrary(function, target);
  });
  passContext(module, kernels);
  forEachDefinition([&](Function &function) {
    if (is_contained(kernels, &function))
      return;
    finishFunction(function);
    runPasses(machine, function, "instcombine<no-verify-fixpoint>,tailcallelim,sink");
  });
  endStage(options, "prepare", module);
  return kernels;
}

} // namespace streamexecutor::compiler
