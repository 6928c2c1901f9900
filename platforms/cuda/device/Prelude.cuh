// Comes before all CUDA C++ that is compiled at run time.
#pragma once

// Kernels written for nvcc use these without including them.
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdint.h>

#define SE_GLOBAL
#define SE_FUNCTION_TYPE(Name, Result, ...) typedef Result (*Name)(__VA_ARGS__)
#define SE_CALL(Name, function, ...) ((function)(__VA_ARGS__))

// The host reads an exported function's address from this variable.
#define __SE_FUNCTION_HOOK(symbol, ...)                                                            \
  extern "C" {                                                                                     \
  __device__ auto symbol = __VA_ARGS__;                                                            \
  }
