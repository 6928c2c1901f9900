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

/// Clang makes a constant of `{a, b}` in `float *tiles[] = {a, b}`, but the addresses of __shared__
/// variables depend on the core. This gives each function its own copy of such a constant, and
/// refuses a static variable that starts with one and can change.
llvm::Error copyTablesOfSharedAddresses(Module &module);

/// The sum of the variables that the kernel and the functions it names can reach.
std::uint64_t measureSharedMemory(Function &kernel);

/// Call it for the functions first, and then for kernels. It gives the bytes below the pointer.
std::uint64_t placeSharedMemory(Function &function, bool isKernel);

} // namespace streamexecutor::compiler
