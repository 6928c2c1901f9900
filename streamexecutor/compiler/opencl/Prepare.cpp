#include "compiler/opencl/Prepare.h"

#include "compiler/Stages.h"
#include "compiler/assembly/Assembly.h"
#include "compiler/opencl/Checks.h"
#include "compiler/opencl/Flattening.h"
#include "compiler/opencl/FunctionValues.h"
#include "compiler/opencl/MathFunctions.h"
#include "compiler/opencl/Pointers.h"
#include "compiler/opencl/Printf.h"
#include "compiler/opencl/SharedAddresses.h"
#include "compiler/opencl/legalize/Legalize.h"
#include "compiler/passes/AddressSpaces.h"
#include "compiler/passes/GpuArithmetic.h"
#include "compiler/passes/HalfConversions.h"
#include "compiler/passes/Inlining.h"
#include "compiler/passes/Kernels.h"
#include "compiler/passes/Lockstep.h"
#include "compiler/passes/Parameters.h"
#include "compiler/passes/Primitives.h"
#include "compiler/passes/Rounding.h"
#include "compiler/passes/SharedChecks.h"
#include "compiler/passes/SpaceTests.h"
#include "compiler/passes/ThreadIndices.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace streamexecutor::compiler::opencl {
namespace {

/// Keeps LLVM from merging the last store before an early return with one after a barrier. The
/// first must be made before the barrier opens.
void keepReturnsApart(Function &kernel) {
  if (kernel.hasFnAttribute(waitsAttribute))
    for (ReturnInst *end : collect<ReturnInst>(kernel))
      for (BasicBlock *last : predecessors(end->getParent()))
        if (last->getSingleSuccessor())
          Builder(last->getTerminator()).CreateIntrinsic(Intrinsic::sideeffect, {}, {});
}

/// An OpenCL device may allow larger blocks than CUDA does.
void allowLargeBlocks(Function &function) {
  for (CallInst *call : collect<CallInst>(function))
    if (getPrimitive(call) == Primitive::Index && !isIndex(call, Index::Lane) &&
        call->hasMetadata(LLVMContext::MD_range))
      call->setMetadata(
          LLVMContext::MD_range,
          MDBuilder(call->getContext()).createRange(APInt(32, 0), APInt(32, 1 << 16)));
}

/// Whether unrolling pays depends on the driver. So only a pragma asks for it here, or a warp
/// operation, whose lanes then become constants.
void leaveUnrollingToDriver(Function &function) {
  const DominatorTree dominators(function);
  const auto hasWarpOperation = [](const BasicBlock *block) {
    return any_of(*block, [](const Instruction &one) { return hasMask(getPrimitive(&one)); });
  };
  const LoopInfo loops(dominators);
  for (Loop *loop : loops.getLoopsInPreorder())
    if (hasUnrollTransformation(loop) == TM_Unspecified &&
        none_of(loop->blocks(), hasWarpOperation))
      loop->setLoopAlreadyUnrolled();
}

SmallVector<Argument *> findRestricted(ArrayRef<Function *> kernels) {
  SmallVector<Argument *> found;
  for (Function *kernel : kernels)
    for (Argument &parameter : kernel->args())
      if (parameter.hasNoAliasAttr())
        found.push_back(&parameter);
  return found;
}

} // namespace

llvm::Expected<Program> prepareProgram(const Options &options, TargetMachine &machine,
                                       Module &module, kit::CodeBundle &bundle) {
  if (llvm::Error error = lowerAssembly(options, module))
    return error;
  Program program;
  program.kernels = takeKernels(module, bundle);
  removeAddressSpaces(module);
  runPasses(machine, module, "globaldce");
  if (llvm::Error error = checkDefinitions(module))
    return error;
  describePrimitives(module);
  replaceLibraryBodies(module);
  replaceSharedConversions(module);
  forEachDefinition(module, [](Function &function) {
    function.removeFnAttr(Attribute::OptimizeNone);
    defineGpuArithmetic(function);
    markSteps(function);
  });
  endStage(options, "arithmetic", module);

  const SmallVector<Argument *> restricted = findRestricted(program.kernels);
  markWaitingCalls(module);
  dropRestrictAroundWaits(module);
  for (Function *kernel : program.kernels) {
    copyStructParameters(*kernel);
    keepReturnsApart(*kernel);
  }
  runPasses(machine, module, "function(lower-expect,sroa,simplifycfg)");
  inlineFunctions(machine, module);
  lowerFunctionValues(module, bundle);
  flattenCalls(machine, module, program.refusals);
  forEachDefinition(module, [&](Function &function) {
    finishAssembly(function, is_contained(program.kernels, &function));
    lowerThreadIndices(function);
    lowerSharedAddresses(function, program.refusals);
    allowLargeBlocks(function);
    runPasses(machine, function, "sroa,lower-constant-intrinsics,instsimplify,simplifycfg");
    refuseConstructs(function, program.refusals);
    if (!options.hasDoubles)
      refuseDoubles(function, program.refusals);
    lowerFailures(function, program.failures);
  });
  endStage(options, "inline", module);

  forEachDefinition(module, [&](Function &function) {
    leaveUnrollingToDriver(function);
    optimizeThread(machine, function);
    skipUnseenNanFixes(function);
    markSpinLoops(function);
    answerSpaceTests(function, is_contained(program.kernels, &function));
    refuseCalls(function, program.refusals);
    if (options.checksShared) {
      checkSharedAccesses(function, 0);
      lowerFailures(function, program.failures);
    }
    lowerSharedSize(function);
    settleRounding(function, Intrinsic::fmuladd);
    lowerPrintf(function, options.hasDoubles, program.refusals);
  });
  // No barrier can change what no thread writes.
  for (Argument *parameter : restricted)
    if (isOnlyRead(parameter))
      parameter->addAttr(Attribute::NoAlias);
  runPasses(machine, module, "globaldce");
  endStage(options, "optimize", module);

  program.variables = placeVariables(module, bundle, program.refusals);
  forEachDefinition(module,
                    [&](Function &function) { legalize(machine, function, options.fastMath); });
  endStage(options, "prepare", module);
  return program;
}

} // namespace streamexecutor::compiler::opencl
