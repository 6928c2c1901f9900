// The start of every translation: what must ask about the device or instruct its compiler.

// Nobody would see a warning. But C only warns of some things that C++ refuses, and would choose an
// overload whose pointer is to another type. The option -w would hide those too.
#pragma clang diagnostic ignored "-Weverything"
#pragma clang diagnostic error "-Wincompatible-pointer-types"
#pragma clang diagnostic ignored "-Wincompatible-pointer-types-discards-qualifiers"
#pragma clang diagnostic error "-Wint-conversion"

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif

// Sets `a` to `a operation b`, which must not be fused with its neighbours. Volatile variables see
// to that, except on NVIDIA's compiler, which optimizes them away.
#ifdef __NV_CL_C_VERSION
#define __SE_ROUND_ALONE(T, a, operation, b, instruction, class)                                   \
  __asm__(instruction " %0, %0, %1;" : "+" class(a) : class(b))
#else
#define __SE_ROUND_ALONE(T, a, operation, b, instruction, class)                                   \
  volatile T x = a, y = b;                                                                         \
  volatile T result = x operation y;                                                               \
  a = result
#endif
