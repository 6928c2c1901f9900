// Comes before CUDA C++ that the system's compiler builds, and supplies what nvcc would. Every
// kernel pays to compile it, so it uses no C++ library header.
#pragma once
#pragma GCC system_header

#define __host__
#define __device__
#define __global__
#define __constant__
#define __managed__
#define __grid_constant__
#define __launch_bounds__(...)
#define __maxnreg__(...)
#define __forceinline__ inline
#define __align__(bytes) __attribute__((aligned(bytes)))
// All threads of a block run on one CPU thread, and it runs one block at a time.
#define __shared__ thread_local

#ifndef __clang__
#define __builtin_assume(condition) ((void)0)
#endif

#include "Launch.cuh"

#include "Device.cuh"
#include "Versions.cuh"
