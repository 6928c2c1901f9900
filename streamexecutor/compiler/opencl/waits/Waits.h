/// \file
/// Lowers barriers and warp operations, which are called waits here.
///
/// OpenCL has only a barrier that all of a block's threads must reach together. So a warp operation
/// goes through local memory round such a barrier (Exchange.h), and the control flow is changed
/// until every thread comes to every wait:
///
///  - not at all, if they do so already (Divergence.h);
///  - by predication, if some threads skip a wait (Predication.h);
///  - with a state machine, if threads at different waits may need each other (StateMachine.h).
///
/// NVIDIA's driver takes PTX, and needs none of this (Ptx.h). On a device whose sub-groups are
/// warps, most votes and shuffles need no barrier (SubGroups.h).
#pragma once

#include "compiler/opencl/Failures.h"
#include "compiler/passes/Pipeline.h"

namespace streamexecutor::compiler::opencl {

struct WaitPlan {
  std::string explanation; ///< For --explain.
  /// A copy of the kernel with PTX. Null if it has only barriers, which all its threads reach.
  Function *forNvidia = nullptr;
  /// A copy for such sub-groups. Null if no operation suits them, or it is a state machine.
  Function *forSubGroups = nullptr;
  unsigned maxThreads = 0; ///< That its local memory has room for, or zero if it needs none.
  bool isStateMachine = false;
};

/// Makes `kernel` right for any driver. `launchBound` is zero if the kernel has none.
WaitPlan lowerWaits(TargetMachine &machine, Function &kernel, unsigned launchBound,
                    FailureSites &failures);

} // namespace streamexecutor::compiler::opencl
