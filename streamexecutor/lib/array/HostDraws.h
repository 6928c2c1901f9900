/// \file
/// Draws a program's random numbers on a device that takes C++ functions.
#pragma once

#include "array/Generator.h"

namespace streamexecutor::detail {

/// Calls `run` with each of `draws` as an array of the chunk's values. `arrays` is the chunk's own
/// list, which this changes. Throws std::bad_alloc.
void runWithDraws(void (*run)(const HostChunk &), const HostChunk &chunk, void **arrays,
                  std::span<const DrawOperand> draws);

} // namespace streamexecutor::detail
