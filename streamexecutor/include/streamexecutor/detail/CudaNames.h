/// \file
/// CUDA's names for a compiler that has none. Only DeviceCode.h includes it.
#pragma once

#include <streamexecutor/Half.h>
#include <streamexecutor/VectorTypes.h>

#include <cassert>
#include <cfloat>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <type_traits>

// As in CUDA, abs, sqrt and the rest must have their overloads for float outside namespace std.
#include <math.h>   // NOLINT(modernize-deprecated-headers)
#include <stdlib.h> // NOLINT(modernize-deprecated-headers)

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): these are CUDA's.

// A program that can include the toolkit's headers may well do so, and ours would clash with them.
#if __has_include(<vector_functions.h>)
#include <device_launch_parameters.h>
#include <vector_functions.h>
#else
#ifndef __host__
#define __host__
#endif
#ifndef __device__
#define __device__
#endif
#define __shared__
#define __managed__
#define __grid_constant__
#define __align__(bytes) __attribute__((aligned(bytes)))

#define SE_DETAIL_VECTORS(name, T)                                                                 \
  using streamexecutor::name##1, streamexecutor::name##2, streamexecutor::name##3,                 \
      streamexecutor::name##4;                                                                     \
  constexpr name##1 make_##name##1(T x) { return {x}; }                                            \
  constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }                                    \
  constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                            \
  constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
SE_DETAIL_VECTORS(char, signed char)
SE_DETAIL_VECTORS(uchar, unsigned char)
SE_DETAIL_VECTORS(short, short)
SE_DETAIL_VECTORS(ushort, unsigned short)
SE_DETAIL_VECTORS(int, int)
SE_DETAIL_VECTORS(uint, unsigned)
SE_DETAIL_VECTORS(long, long)
SE_DETAIL_VECTORS(ulong, unsigned long)
SE_DETAIL_VECTORS(longlong, long long)
SE_DETAIL_VECTORS(ulonglong, unsigned long long)
SE_DETAIL_VECTORS(float, float)
SE_DETAIL_VECTORS(double, double)
#undef SE_DETAIL_VECTORS

struct dim3 {
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  unsigned x, y, z;
};

extern "C" const uint3 threadIdx, blockIdx;
extern "C" const dim3 blockDim, gridDim;
extern "C" const int warpSize;

using __half = streamexecutor::half;
using __nv_bfloat16 = streamexecutor::bfloat16;
#endif

// A kernel in a shared header is then never compiled for the host, and a constant there may be in
// several files.
#undef __global__
#define __global__ inline
#undef __constant__
#define __constant__ inline
#ifndef __forceinline__
#define __forceinline__ inline
#endif
#ifndef __launch_bounds__
#define __launch_bounds__(...)
#endif

namespace streamexecutor::detail::cuda_names {

// These run on the host too, as they do under nvcc. They give way to the standard library's.
template <typename A, typename B>
using Number = std::common_type_t<std::enable_if_t<std::is_arithmetic_v<A>, A>,
                                  std::enable_if_t<std::is_arithmetic_v<B>, B>>;
template <typename A, typename B> constexpr Number<A, B> min(A a, B b) {
  const Number<A, B> x = a, y = b;
  return y < x || __builtin_isnan(1.0 * x) ? y : x;
}
template <typename A, typename B> constexpr Number<A, B> max(A a, B b) {
  const Number<A, B> x = a, y = b;
  return y > x || __builtin_isnan(1.0 * x) ? y : x;
}
template <int = 0> float rsqrtf(float x) { return 1 / std::sqrt(x); }
template <int = 0> double rsqrt(double x) { return 1 / std::sqrt(x); }

/// The first argument points to the type of the result.
#define SE_DETAIL_POINTS(name) template <typename T> T name(const volatile T *, ...);
#define SE_DETAIL_ATOMIC(name)                                                                     \
  SE_DETAIL_POINTS(name) SE_DETAIL_POINTS(name##_block) SE_DETAIL_POINTS(name##_system)
/// The second has it.
#define SE_DETAIL_WARP(name) template <typename T> T name(unsigned mask, T value, ...);
#define SE_DETAIL_ROUNDED(Result, name)                                                            \
  Result name##_rn(...), name##_rz(...), name##_ru(...), name##_rd(...);

// clang-format off
void __syncthreads(), __syncwarp(unsigned mask = ~0U), __threadfence(), __threadfence_block(),
    __threadfence_system(), __nanosleep(unsigned), __trap(), __brkpt();
int __syncthreads_count(int), __syncthreads_and(int), __syncthreads_or(int);
int __all_sync(unsigned mask, int), __any_sync(unsigned mask, int), __uni_sync(unsigned mask, int);
unsigned __ballot_sync(unsigned mask, int), __activemask();
unsigned __match_any_sync(...), __match_all_sync(...);
SE_DETAIL_WARP(__shfl_sync) SE_DETAIL_WARP(__shfl_up_sync) SE_DETAIL_WARP(__shfl_down_sync)
SE_DETAIL_WARP(__shfl_xor_sync) SE_DETAIL_WARP(__reduce_add_sync) SE_DETAIL_WARP(__reduce_min_sync)
SE_DETAIL_WARP(__reduce_max_sync) SE_DETAIL_WARP(__reduce_and_sync) SE_DETAIL_WARP(__reduce_or_sync)
SE_DETAIL_WARP(__reduce_xor_sync)

SE_DETAIL_ATOMIC(atomicAdd) SE_DETAIL_ATOMIC(atomicSub) SE_DETAIL_ATOMIC(atomicExch)
SE_DETAIL_ATOMIC(atomicMin) SE_DETAIL_ATOMIC(atomicMax) SE_DETAIL_ATOMIC(atomicInc)
SE_DETAIL_ATOMIC(atomicDec) SE_DETAIL_ATOMIC(atomicCAS) SE_DETAIL_ATOMIC(atomicAnd)
SE_DETAIL_ATOMIC(atomicOr) SE_DETAIL_ATOMIC(atomicXor)
SE_DETAIL_POINTS(__ldg) SE_DETAIL_POINTS(__ldca) SE_DETAIL_POINTS(__ldcg) SE_DETAIL_POINTS(__ldcs)
SE_DETAIL_POINTS(__ldcv) SE_DETAIL_POINTS(__ldlu)
void __stwb(...), __stcg(...), __stcs(...), __stwt(...);

int __popc(unsigned), __popcll(unsigned long long), __clz(int), __clzll(long long), __ffs(int),
    __ffsll(long long), __mul24(int, int), __mulhi(int, int), __float_as_int(float);
unsigned __brev(unsigned), __umul24(unsigned, unsigned), __umulhi(unsigned, unsigned),
    __byte_perm(unsigned, unsigned, unsigned), __float_as_uint(float),
    __funnelshift_l(unsigned, unsigned, unsigned), __funnelshift_r(unsigned, unsigned, unsigned);
long long __mul64hi(long long, long long), __double_as_longlong(double), clock64();
unsigned long long __brevll(unsigned long long), __umul64hi(unsigned long long, unsigned long long);
float __int_as_float(int), __uint_as_float(unsigned), __saturatef(float), __fdividef(float, float),
    __frsqrt_rn(float);
double __longlong_as_double(long long);

// The C library may have its own of these, which are then preferred.
float __expf(...), __exp10f(...), __logf(...), __log2f(...), __log10f(...),
    __powf(...), __sinf(...), __cosf(...), __tanf(...), sinpif(...),
    cospif(...), erfinvf(...), normcdff(...), rcbrtf(...), fdividef(...);
double sinpi(...), cospi(...), erfinv(...), normcdf(...), rcbrt(...);
void __sincosf(...), sincospif(...), sincospi(...);
SE_DETAIL_ROUNDED(float, __fadd) SE_DETAIL_ROUNDED(float, __fsub) SE_DETAIL_ROUNDED(float, __fmul)
SE_DETAIL_ROUNDED(float, __fdiv) SE_DETAIL_ROUNDED(float, __fmaf) SE_DETAIL_ROUNDED(float, __frcp)
SE_DETAIL_ROUNDED(float, __fsqrt) SE_DETAIL_ROUNDED(double, __dadd) SE_DETAIL_ROUNDED(double, __dmul)
SE_DETAIL_ROUNDED(double, __fma) SE_DETAIL_ROUNDED(int, __float2int)
SE_DETAIL_ROUNDED(unsigned, __float2uint) SE_DETAIL_ROUNDED(float, __int2float)
SE_DETAIL_ROUNDED(float, __uint2float) SE_DETAIL_ROUNDED(int, __double2int)
SE_DETAIL_ROUNDED(float, __double2float)
// clang-format on

#undef SE_DETAIL_POINTS
#undef SE_DETAIL_ATOMIC
#undef SE_DETAIL_WARP
#undef SE_DETAIL_ROUNDED

} // namespace streamexecutor::detail::cuda_names

using namespace streamexecutor::detail::cuda_names;

// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
