#include "compiler/opencl/waits/Waits.h"

#include "compiler/opencl/waits/Divergence.h"
#include "compiler/opencl/waits/Predication.h"
#include "compiler/opencl/waits/Ptx.h"
#include "compiler/opencl/waits/StateMachine.h"
#include "compiler/passes/Structure.h"

namespace streamexecutor::compiler::opencl {

WaitPlan lowerWaits(TargetMachine &machine, Function &kernel, unsigned launchBound,
                    FailureSites &failures) {
  const SmallVector<CallInst *> waits = findWaits(kernel);
  if (waits.empty())
    return {"has no barrier or warp operation"};
  for (CallInst *wait : waits)
    isolate(*wait);
  structure(machine, kernel);

  // A kernel without warp operations may be launched with more threads than its bound, as it could
  // be before OpenCL had them.
  const bool isBounded = launchBound != 0 && any_of(waits, [](const CallInst *wait) {
                           return hasMask(getPrimitive(wait)) || !wait->use_empty();
                         });
  const unsigned maxThreads = isBounded ? alignTo(launchBound, warpSize) : maxBlockThreads;
  const Divergence divergence(kernel);
  if (const std::string reason = findNeedForStates(divergence); !reason.empty()) {
    Function *forNvidia = copyWithPtx(kernel);
    buildStateMachine(kernel, divergence, maxThreads, failures);
    return {"runs as a state machine, since " + reason, forNvidia, maxThreads};
  }
  const auto *skipped = find_if(waits, [&](const CallInst *wait) {
    return !divergence.frontiers.isEmpty(wait->getParent());
  });
  WaitPlan plan{"keeps its control flow"};
  if (skipped != waits.end())
    plan.explanation = "is predicated, since some threads may skip " + describePlace(**skipped);
  if (skipped != waits.end() || any_of(waits, [](const CallInst *wait) {
        return getPrimitive(wait) != Primitive::Barrier || !wait->use_empty();
      }))
    plan.forNvidia = copyWithPtx(kernel);

  Exchange exchange(kernel, maxThreads);
  const DenseMap<CallInst *, Value *> active = predicate(kernel, divergence, exchange);
  for (CallInst *wait : waits) {
    Builder ir(wait);
    replace(wait,
            exchange.lower(ir, *wait, active.contains(wait) ? active.at(wait) : ir.getTrue()));
  }
  plan.maxThreads = exchange.finish() ? maxThreads : 0;
  return plan;
}

} // namespace streamexecutor::compiler::opencl
