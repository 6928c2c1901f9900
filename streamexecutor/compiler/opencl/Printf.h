/// \file
/// Rewrites a format for OpenCL's printf, which has fewer conversions, and which on some drivers
/// takes %f for a float.
///
///     printf("%lld %f %*d", a, b, 4, c)       printf("%ld %lf %4d", a, b, c)
#pragma once

#include "compiler/passes/Refusals.h"

namespace streamexecutor::compiler::opencl {

void lowerPrintf(Function &function, bool hasDoubles, Refusals &refusals);

} // namespace streamexecutor::compiler::opencl
