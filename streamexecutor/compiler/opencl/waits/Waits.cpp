#include "compiler/opencl/waits/Waits.h"

#include "compiler/opencl/waits/Divergence.h"
#include "compiler/opencl/waits/Predication.h"
#include "compiler/opencl/waits/Ptx.h"
#include "compiler/opencl/waits/StateMachine.h"
#include "compiler/opencl/waits/SubGroups.h"
#include "compiler/passes/LateReaders.h"
#include "compiler/passes/Structure.h"

#include <llvm/Transforms/Utils/Cloning.h>

namespace streamexecutor::compiler::opencl {
namespace {

void isolateWaits(TargetMachine &machine, Function &kernel) {
  for (CallInst *wait : findWaits(kernel))
    isolate(*wait);
  structure(machine, kernel);
}

/// Gives whether the kernel then has local memory for each thread.
bool lowerByPredication(Function &kernel, const Divergence &divergence, unsigned maxThreads,
                        Exchange::Means means) {
  const SmallVector<CallInst *> waits = findWaits(kernel);
  Exchange exchange(kernel, maxThreads, means);
  const DenseMap<CallInst *, Value *> active = predicate(kernel, divergence, exchange);
  for (CallInst *wait : waits) {
    Builder ir(wait);
    replace(wait,
            exchange.lower(ir, *wait, active.contains(wait) ? active.at(wait) : ir.getTrue()));
  }
  return exchange.finish();
}

Function *copyForSubGroups(TargetMachine &machine, Function &kernel, unsigned maxThreads) {
  if (none_of(findWaits(kernel), [](const CallInst *wait) { return suitsSubGroups(*wait); }))
    return nullptr;
  ValueToValueMapTy copies;
  Function *copy = CloneFunction(&kernel, copies);
  waitForLateReaders(*copy); // In the other forms, a shuffle's barrier does that.
  isolateWaits(machine, *copy);
  if (const Divergence divergence(*copy); findNeedForStates(divergence).empty()) {
    lowerByPredication(*copy, divergence, maxThreads, Exchange::Means::SubGroups);
    revealWarps(machine, *copy);
    return copy;
  }
  copy->eraseFromParent();
  return nullptr;
}

} // namespace

WaitPlan lowerWaits(TargetMachine &machine, Function &kernel, unsigned launchBound,
                    FailureSites &failures) {
  const SmallVector<CallInst *> waits = findWaits(kernel);
  if (waits.empty())
    return {"has no barrier or warp operation"};

  // A kernel without warp operations may be launched with more threads than its bound, as it could
  // be before OpenCL had them.
  const bool isBounded = launchBound != 0 && any_of(waits, [](const CallInst *wait) {
                           return hasMask(getPrimitive(wait)) || !wait->use_empty();
                         });
  const unsigned maxThreads = isBounded ? alignTo(launchBound, warpSize) : maxBlockThreads;
  WaitPlan plan{"keeps its control flow"};
  plan.forSubGroups = copyForSubGroups(machine, kernel, maxThreads);

  isolateWaits(machine, kernel);
  const Divergence divergence(kernel);
  if (const std::string reason = findNeedForStates(divergence); !reason.empty()) {
    plan.explanation = "runs as a state machine, since " + reason;
    plan.forNvidia = copyWithPtx(kernel);
    plan.maxThreads = maxThreads;
    plan.isStateMachine = true;
    buildStateMachine(kernel, divergence, maxThreads, failures);
    return plan;
  }
  const auto *skipped = find_if(waits, [&](const CallInst *wait) {
    return !divergence.frontiers.isEmpty(wait->getParent());
  });
  if (skipped != waits.end())
    plan.explanation = "is predicated, since some threads may skip " + describePlace(**skipped);
  if (skipped != waits.end() || any_of(waits, [](const CallInst *wait) {
        return getPrimitive(wait) != Primitive::Barrier || !wait->use_empty();
      }))
    plan.forNvidia = copyWithPtx(kernel);
  if (lowerByPredication(kernel, divergence, maxThreads, Exchange::Means::Memory))
    plan.maxThreads = maxThreads;
  return plan;
}

} // namespace streamexecutor::compiler::opencl
