/// \file
/// Runs each thread on its own from one wait to the next. It serves any control flow, but takes two
/// barriers and a serial step for each round.
///
///     do {
///       if (it was released) go to where it waited, and run until it posts its next request;
///       barrier(); thread 0 releases those whose requests are complete; barrier();
///     } while (some were released);
///
/// device/opencl/Schedule.cl has the rules for releasing.
#pragma once

#include "compiler/opencl/Failures.h"
#include "compiler/opencl/waits/Divergence.h"

namespace streamexecutor::compiler::opencl {

/// Why predication would not do, or nothing.
std::string findNeedForStates(const Divergence &divergence);

void buildStateMachine(Function &kernel, const Divergence &divergence, unsigned maxThreads,
                       FailureSites &failures);

} // namespace streamexecutor::compiler::opencl
