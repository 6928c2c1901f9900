// <cuda_bf16.h>. It shares its text with the other 16-bit format.
#pragma once
#pragma GCC system_header

// The toolkit's other headers test these.
#define __CUDA_BF16_H__
#define __CUDA_BF16_TYPES_EXIST__

#include "Fp16.cuh"

#ifdef __SE_COMPILER
#pragma clang force_cuda_host_device begin
#endif

#define __SE_ONE __nv_bfloat16
#define __SE_TWO __nv_bfloat162
#define __SE_NAME(before, after) before##bfloat16##after
#define __SE_RAW __nv_bfloat16_raw
#define __SE_RAW2 __nv_bfloat162_raw
#define __SE_MATH __se::HalfMath<__se::Bf16>
#define __SE_OTHER __half
#ifdef __CUDA_NO_BFLOAT16_CONVERSIONS__
#define __SE_NO_CONVERSIONS
#endif
#ifdef __CUDA_NO_BFLOAT16_OPERATORS__
#define __SE_NO_OPERATORS
#endif
#ifdef __CUDA_NO_BFLOAT162_OPERATORS__
#define __SE_NO_PAIR_OPERATORS
#endif

#include "HalfTypes.cuh"

#include "HalfFunctions.cuh"

inline __nv_bfloat162 __bfloat162bfloat162(__nv_bfloat16 a) { return {a, a}; }

#ifndef __CUDA_NO_HALF_CONVERSIONS__
inline __half::__half(__nv_bfloat16 value) : __half(__bfloat162float(value)) {}
#endif
#ifndef __CUDA_NO_BFLOAT16_CONVERSIONS__
inline __nv_bfloat16::__nv_bfloat16(__half value) : __nv_bfloat16(__half2float(value)) {}
#endif

#ifdef __SE_COMPILER
#pragma clang force_cuda_host_device end
#endif

#ifndef CUDA_NO_BFLOAT16
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
#endif

#include "HalfConstants.cuh"
