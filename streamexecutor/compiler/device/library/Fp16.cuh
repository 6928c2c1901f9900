// <cuda_fp16.h>. It shares its text with the other 16-bit format.
#pragma once
#pragma GCC system_header

// The toolkit's other headers test these.
#define __CUDA_FP16_H__
#define __CUDA_FP16_TYPES_EXIST__

#ifdef __SE_COMPILER
#pragma clang force_cuda_host_device begin
#endif

#define __SE_ONE __half
#define __SE_TWO __half2
#define __SE_NAME(before, after) before##half##after
#define __SE_RAW __half_raw
#define __SE_RAW2 __half2_raw
#define __SE_MATH __se::HalfMath<__se::Fp16>
#define __SE_OTHER __nv_bfloat16
#ifdef __CUDA_NO_HALF_CONVERSIONS__
#define __SE_NO_CONVERSIONS
#endif
#ifdef __CUDA_NO_HALF_OPERATORS__
#define __SE_NO_OPERATORS
#endif
#ifdef __CUDA_NO_HALF2_OPERATORS__
#define __SE_NO_PAIR_OPERATORS
#endif

#include "HalfBits.cuh"
#include "HalfTypes.cuh"

#include "HalfFunctions.cuh"

inline __half2 __half2half2(__half a) { return {a, a}; }

#ifdef __SE_COMPILER
#pragma clang force_cuda_host_device end
#endif

#ifndef CUDA_NO_HALF
typedef __half half, nv_half, __nv_half;
typedef __half2 half2, nv_half2, __nv_half2;
typedef __half_raw __nv_half_raw;
typedef __half2_raw __nv_half2_raw;
#endif

#include "HalfConstants.cuh"
