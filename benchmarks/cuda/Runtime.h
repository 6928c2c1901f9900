/// \file
/// The baselines that need nvcc.
#pragma once

#include <cuda.h>

namespace streamexecutor::bench {

/// Launches Steps.cu's `step` with <<<1, count>>>, `times` times.
void launchStepsWithChevrons(CUstream stream, int times, const float *x, float *y, unsigned count);

/// Launches Table.cuh's `applyAll`, with its three functions in order.
void launchTableWithChevrons(CUstream stream, unsigned blocks, unsigned threads, unsigned *results,
                             unsigned rounds);

} // namespace streamexecutor::bench
