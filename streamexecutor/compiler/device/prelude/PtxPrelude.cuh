// Comes before source that se-compile turns into PTX. Clang's wrapper reads the toolkit's own
// declarations, so this has only what that lacks.
#pragma once
#pragma GCC system_header

#include <__clang_cuda_runtime_wrapper.h>

// Loads and stores with cache hints. Clang has the rest of this header.
#define __ldg __se_toolkits_ldg
#define __funnelshift_l __se_toolkits_funnelshift_l
#define __funnelshift_lc __se_toolkits_funnelshift_lc
#define __funnelshift_r __se_toolkits_funnelshift_r
#define __funnelshift_rc __se_toolkits_funnelshift_rc
#undef __SM_32_INTRINSICS_HPP__
#include <sm_32_intrinsics.hpp>
#undef __ldg
#undef __funnelshift_l
#undef __funnelshift_lc
#undef __funnelshift_r
#undef __funnelshift_rc

#if __CUDA_ARCH__ >= 700 && __clang_major__ < 20
extern "C" __device__ inline unsigned short
__usAtomicCAS(unsigned short *address, unsigned short expected, unsigned short value) {
  asm volatile("atom.cas.b16 %0, [%1], %2, %0;"
               : "+h"(value)
               : "l"(address), "h"(expected)
               : "memory");
  return value;
}
#endif

// As NVRTC's prelude has them.
#include <float.h>
#include <stdint.h>
#define SE_GLOBAL
#define SE_FUNCTION_TYPE(Name, Result, ...) typedef Result (*Name)(__VA_ARGS__)
#define SE_CALL(Name, function, ...) ((function)(__VA_ARGS__))

// What nvcc includes in every file.
#include <ctype.h>
#include <stdio.h>
#include <time.h>

#include <initializer_list>
#include <limits>
#include <new>
#include <utility>

// Clang would ignore this one, and make a host variable.
#undef __managed__
#define __managed__ __device__
