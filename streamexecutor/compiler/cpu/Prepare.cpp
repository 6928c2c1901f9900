#include "compiler/cpu/Prepare.h"

#include "compiler/Stages.h"
#include "compiler/assembly/Assembly.h"
#include "compiler/cpu/MathLibrary.h"
#include "compiler/cpu/Retarget.h"
#include "compiler/cpu/Runtime.h"
#include "compiler/cpu/SharedMemory.h"
#include "compiler/passes/GpuArithmetic.h"
#include "compiler/passes/HalfConversions.h"
#include "compiler/passes/Inlining.h"
#include "compiler/passes/Kernels.h"
#include "compiler/passes/LateReaders.h"
#include "compiler/passes/Lockstep.h"
#include "compiler/passes/Parameters.h"
#include "compiler/passes/Primitives.h"
#include "compiler/passes/Rounding.h"
#include "compiler/passes/SharedChecks.h"
#include "compiler/passes/SpaceTests.h"
#include "compiler/passes/ThreadIndices.h"

namespace streamexecutor::compiler {
namespace {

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
  if (llvm::Error error = lowerAssembly(options, module))
    return error;
  const SmallVector<Function *> kernels = takeKernels(module, bundle);
  runPasses(machine, module, "globaldce");
  if (llvm::Error error = checkRunsOnCpu(module))
    return error;
  retarget(module, target);
  describePrimitives(module);
  if (target.has("f16c") || target.has("neon"))
    useHalfInstructions(module);
  forEachDefinition(module, defineGpuArithmetic);
  endStage(options, "arithmetic", module);

  for (Function *kernel : kernels)
    copyStructParameters(*kernel);
  forEachDefinition(module, markSteps);
  markWaitingCalls(module);
  dropRestrictAroundWaits(module);
  runPasses(machine, module, "function(lower-expect,sroa,simplifycfg)");
  inlineFunctions(machine, module);
  if (llvm::Error error = copyTablesOfSharedAddresses(module))
    return error;
  markWaitingCalls(module);
  forEachDefinition(module, [&](Function &function) {
    finishAssembly(function, is_contained(kernels, &function));
    lowerThreadIndices(function);
  });
  endStage(options, "inline", module);

  forEachDefinition(module, [&](Function &function) {
    optimizeThread(machine, function);
    skipUnseenNanFixes(function);
    markSpinLoops(function);
    if (is_contained(kernels, &function))
      waitForLateReaders(function);
    answerSpaceTests(function, is_contained(kernels, &function));
    if (options.checksShared)
      checkSharedAccesses(function, reservedSharedBytes);
  });
  runPasses(machine, module, "globaldce");
  if (llvm::Error error = checkForRefusedCalls(module))
    return error;
  markWaitingCalls(module);
  endStage(options, "optimize", module);

  for (std::size_t i = 0; i < kernels.size(); ++i)
    bundle.kernels[i].flags = measureSharedMemory(*kernels[i]);
  forEachDefinition(module, [&](Function &function) {
    settleRounding(function, target.hasFma() ? Intrinsic::fma : Intrinsic::not_intrinsic);
    useMathLibrary(function, target);
  });
  passContext(module, kernels);
  forEachDefinition(module, [&](Function &function) {
    if (is_contained(kernels, &function))
      return;
    finishFunction(function);
    runPasses(machine, function, "instcombine<no-verify-fixpoint>,tailcallelim,sink");
  });
  endStage(options, "prepare", module);
  return kernels;
}

} // namespace streamexecutor::compiler
