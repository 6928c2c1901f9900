// All that device code has without an #include. It is written on a few primitives, which
// se-compile's prelude and the host's prelude for the system's compiler each declare first:
//
//   threadIdx, blockIdx, blockDim, gridDim, warpSize
//   __se::getThreadRank(), getLane()
//   __se::waitAtBarrier(line), countAtBarrier(predicate, line)
//   __se::Word, shuffleWord(mask, word, sourceLane, line)
//   __se::ballot(mask, predicate, line), match(mask, value, line), getActiveLanes(line)
//   __se::fail(file, line, what, detail)
#pragma once

#define SE_GLOBAL
#define SE_FUNCTION_TYPE(Name, Result, ...) typedef Result (*Name)(__VA_ARGS__)
#define SE_CALL(Name, function, ...) ((function)(__VA_ARGS__))

#include "Atomics.cuh"
#include "Bessel.cuh"
#include "Block.cuh"
#include "ErrorFunctions.cuh"
#include "Intrinsics.cuh"
#include "Memory.cuh"
#include "Rounding.cuh"
#include "Simd.cuh"
#include "Warp.cuh"
