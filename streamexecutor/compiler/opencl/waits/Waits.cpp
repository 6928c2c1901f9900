#include "compiler/opencl/waits/Waits.h"

#include "compiler/opencl/waits/Divergence.h"
#include "compiler/opencl/waits/Predication.h"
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

  const unsigned maxThreads = launchBound != 0 ? alignTo(launchBound, warpSize) : maxBlockThreads;
  const Divergence divergence(kernel);
  if (const std::string reason = findNeedForStates(divergence); !reason.empty()) {
    buildStateMachine(kernel, divergence, maxThreads, failures);
    return {"runs as a state machine, since " + reason, false, maxThreads};
  }
  const auto *skipped = find_if(waits, [&](const CallInst *wait) {
    return !divergence.frontiers.isEmpty(wait->getParent());
  });
  WaitPlan plan{"keeps its control flow", skipped == waits.end()};
  if (!plan.isPlain)
    plan.explanation = "is predicated, since some threads may skip " + describePlace(**skipped);

  Exchange exchange(kernel, maxThreads);
  const DenseMap<CallInst *, Value *> active = predicate(kernel, divergence, exchange);
  for (CallInst *wait : waits) {
    Builder ir(wait);
    plan.isPlain &= getPrimitive(wait) == Primitive::Barrier && wait->use_empty();
    replace(wait,
            exchange.lower(ir, *wait, active.contains(wait) ? active.at(wait) : ir.getTrue()));
  }
  plan.maxThreads = exchange.finish() ? maxThreads : 0;
  return plan;
}

} // namespace streamexecutor::compiler::opencl
