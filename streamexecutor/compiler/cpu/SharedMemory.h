/// \file
/// Places __shared__ variables in the memory that the runtime gives a block.
///
///     @tile           pointer(Shared) - 4096
///     @dynamic        pointer(Shared)
///
/// A function that is not inlined serves every kernel, so its variables get the same place in all.
/// Each kernel puts the rest of its own below those.
#pragma once

#include "compiler/passes/Ir.h"

namespace streamexecutor::compiler {

/// The sum of the variables that the kernel and the functions it names can reach.
std::uint64_t measureSharedMemory(Function &kernel);

/// Call it for the functions first, and then for kernels. It gives the bytes below the pointer.
std::uint64_t placeSharedMemory(Function &function, bool isKernel);

} // namespace streamexecutor::compiler
