// Comes before all CUDA C++ that is compiled at run time.
#pragma once

// Kernels written for nvcc use these without including them.
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>
typedef unsigned int uint;
typedef unsigned short ushort;

// <cuda/std/...> defines some of those headers' macros again, in other words. The warnings would
// bury the errors in a log.
#pragma nv_diag_suppress 47

#define SE_GLOBAL
#define SE_FUNCTION_TYPE(Name, Result, ...) typedef Result (*Name)(__VA_ARGS__)
#define SE_CALL(Name, function, ...) ((function)(__VA_ARGS__))

// NVRTC has these only in the runtime's header. As templates, they give way if that is included.
template <int = 0> __device__ inline void cudaGridDependencySynchronize() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}
template <int = 0> __device__ inline void cudaTriggerProgrammaticLaunchCompletion() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// The host reads an exported function's address from this variable.
#define __SE_FUNCTION_HOOK(symbol, ...)                                                            \
  extern "C" {                                                                                     \
  __device__ auto symbol = __VA_ARGS__;                                                            \
  }
