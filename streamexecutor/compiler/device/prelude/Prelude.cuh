// Comes before all source that se-compile builds, and supplies what nvcc would. Each __se_ function
// that is only declared here is a primitive: passes/Primitives.h says what it does.
#pragma once
#pragma GCC system_header

#define __SE_COMPILER 1
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __constant__ __attribute__((constant))
#define __shared__ __attribute__((shared))
#define __managed__ __device__
#define __grid_constant__
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __maxnreg__(...)
#define __forceinline__ inline
#define __syncthreads __se_syncthreads // Clang has its own, which takes no line.
#define __align__(bytes) __attribute__((aligned(bytes)))

#ifdef __SE_SYSTEM_HEADERS
// Below, these would become device code and clash with their other declarations. GCC's <cmath>
// would bring in half of <algorithm> for its special functions.
#include <new>
#define _GLIBCXX_BITS_SPECFUN_H 1
#endif

// The library is also read by compilers that know nothing of __device__.
#pragma clang force_cuda_host_device begin

#include "Library.cuh"
#include "VectorTypes.cuh"

extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;
constexpr int warpSize = 32;

extern "C" {
unsigned __se_index(unsigned which);
unsigned __se_barrier(unsigned line, unsigned predicate);
unsigned __se_shuffle(unsigned line, unsigned mask, unsigned value, unsigned sourceLane);
unsigned __se_ballot(unsigned line, unsigned mask, unsigned predicate);
unsigned __se_match(unsigned line, unsigned mask, uint64_t value);
unsigned __se_active(unsigned line);
void __se_fail(const char *file, unsigned line, const char *what, const char *detail);
}

namespace __se {
inline unsigned getThreadRank() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
inline unsigned getLane() { return __se_index(12); }
inline void waitAtBarrier(unsigned line) { __se_barrier(line, 0); }
inline int countAtBarrier(bool predicate, unsigned line) { return __se_barrier(line, predicate); }
using Word = unsigned;
inline Word shuffleWord(unsigned mask, Word word, unsigned sourceLane, unsigned line) {
  return __se_shuffle(line, mask, word, sourceLane % warpSize);
}
inline unsigned ballot(unsigned mask, bool predicate, unsigned line) {
  return __se_ballot(line, mask, predicate);
}
inline unsigned match(unsigned mask, uint64_t value, unsigned line) {
  return __se_match(line, mask, value);
}
inline unsigned getActiveLanes(unsigned line) { return __se_active(line); }
inline void fail(const char *file, unsigned line, const char *what, const char *detail) {
  __se_fail(file, line, what, detail);
}
} // namespace __se

#include "Device.cuh"

#pragma clang force_cuda_host_device end

// Old code declares `__syncthreads(void)` for its editor's sake. That gets a name of its own.
#undef __syncthreads
#define __syncthreads(...) __se_syncthreads##__VA_ARGS__()

__device__ inline void *operator new(size_t bytes) { return malloc(bytes); }
__device__ inline void *operator new[](size_t bytes) { return malloc(bytes); }
__device__ inline void *operator new(size_t, void *place) noexcept { return place; }
__device__ inline void *operator new[](size_t, void *place) noexcept { return place; }
__device__ inline void operator delete(void *pointer) noexcept { free(pointer); }
__device__ inline void operator delete[](void *pointer) noexcept { free(pointer); }
__device__ inline void operator delete(void *pointer, size_t) noexcept { free(pointer); }
__device__ inline void operator delete[](void *pointer, size_t) noexcept { free(pointer); }
