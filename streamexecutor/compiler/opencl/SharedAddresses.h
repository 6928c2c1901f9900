/// \file
/// CUDA code keeps addresses of shared memory in 32 bits. The device library takes the rest from
/// any shared variable, but a driver may keep each one in a buffer of its own, far from the others.
/// So here the address is tried against each of the kernel's variables.
///
///     p = __cvta_shared_to_generic(n);    p = n - low(a) < sizeof a ? a + (n - low(a))
///                                                                   : b + (n - low(b));
#pragma once

#include "compiler/passes/Refusals.h"

namespace streamexecutor::compiler::opencl {

/// Before inlining, takes over the library's two conversions.
void replaceSharedConversions(Module &module);

/// Once all that touches a pointer is inlined.
void lowerSharedAddresses(Function &kernel, Refusals &refusals);

/// Makes Index::SharedBytes the parameter `se_shared_bytes`.
void lowerSharedSize(Function &kernel);
bool readsSharedSize(Function &kernel);

} // namespace streamexecutor::compiler::opencl
