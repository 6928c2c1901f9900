// What the steps of the sorting algorithms stand on. A step is a function that each thread of a
// block runs, on the block's share of the elements:
//
//     template <typename T> SE_DEVICE void name(Block, Parameters, const T *inputs..., T
//     *outputs...)
//
// The steps are CUDA C++, with SE_THREADS threads in a block. A CPU gets blocks of one thread. In
// that form they are plain C++ too, which the library itself is built with, for devices that take
// host functions. No step waits for another block.
#ifndef SE_STEP_BLOCK
#define SE_STEP_BLOCK

#ifdef SE_THREADS
#define SE_DEVICE __device__ __forceinline__
#else
#define SE_THREADS 1
#define SE_HAS_DOUBLE 1
#define SE_DEVICE inline
#include <cmath>
#include <cstring>
#endif

#if SE_THREADS > 1
#define SE_SHARED __shared__
#define SE_UNROLL _Pragma("unroll")
#else
#define SE_SHARED
#define SE_UNROLL
#endif

namespace streamexecutor::detail::steps {

using i8 = signed char;
using u8 = unsigned char;
using i16 = short;
using u16 = unsigned short;
using i32 = int;
using u32 = unsigned;
using i64 = long long;
using u64 = unsigned long long;

constexpr u32 threads = SE_THREADS;
constexpr u32 lanes = 32;
constexpr u32 allLanes = 0xffffffff;

/// One thread's place in a launch. Its block takes the elements from `begin` to `end`.
struct Block {
  u64 begin;
  u64 end;
  u32 index;
  u32 blocks;
  u32 thread;
};

struct NoParameters {};

template <typename T> SE_DEVICE T lesser(T a, T b) { return a < b ? a : b; }

template <typename To, typename From> SE_DEVICE To fromBits(const From &from) {
  static_assert(sizeof(To) <= sizeof(From), "the bits must fill the result");
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

#ifdef __CUDA_ARCH__
SE_DEVICE u32 countOnes(u32 bits) { return __popc(bits); }
SE_DEVICE u32 findLowestOne(u32 bits) { return __ffs(bits) - 1; }
SE_DEVICE u32 addAtomically(u32 *target, u32 amount) { return atomicAdd(target, amount); }
#else
SE_DEVICE u32 countOnes(u32 bits) { return __builtin_popcount(bits); }
SE_DEVICE u32 findLowestOne(u32 bits) { return __builtin_ctz(bits); }
SE_DEVICE u32 addAtomically(u32 *target, u32 amount) {
  return __atomic_fetch_add(target, amount, __ATOMIC_RELAXED);
}
#endif

#if SE_THREADS == 1

SE_DEVICE void syncBlock() {}
SE_DEVICE void incrementShared(u32 &counter) { ++counter; }

template <typename T> SE_DEVICE T sumEarlierThreads(T value, T &total) {
  total = value;
  return 0;
}

template <typename T, typename Use> SE_DEVICE void forEach(Block block, const T *all, Use use) {
  for (u64 i = block.begin; i < block.end; ++i)
    use(all[i]);
}

#else

SE_DEVICE void syncBlock() { __syncthreads(); }
SE_DEVICE void incrementShared(u32 &counter) { atomicAdd(&counter, 1); }

/// Every thread calls this. A barrier must come before the next call for the same type.
template <typename T> SE_DEVICE T sumEarlierThreads(T value, T &total) {
  __shared__ T warpTotals[threads / lanes];
  const u32 lane = threadIdx.x % lanes, warp = threadIdx.x / lanes;
  T sum = value;
  SE_UNROLL for (u32 distance = 1; distance < lanes; distance *= 2) {
    const T earlier = __shfl_up_sync(allLanes, sum, distance);
    sum += lane >= distance ? earlier : 0;
  }
  if (lane == lanes - 1)
    warpTotals[warp] = sum;
  __syncthreads();
  total = 0;
  SE_UNROLL for (u32 other = 0; other < threads / lanes; ++other) {
    sum += other == warp ? total : 0;
    total += warpTotals[other];
  }
  return sum - value;
}

/// Calls `use` with each of the block's elements, in any order. Most come with wide loads.
template <typename T, typename Use> SE_DEVICE void forEach(Block block, const T *all, Use use) {
  constexpr u32 width = sizeof(T) == 1 ? 8 : 16 / sizeof(T), depth = 4;
  struct alignas(width * sizeof(T)) Pack {
    T elements[width];
  };
  const T *const first = all + block.begin;
  const u32 count = block.end - block.begin;
  const u32 head = lesser<u32>(count, (0 - (u64)first) % sizeof(Pack) / sizeof(T));
  const u32 packCount = (count - head) / width, tail = head + packCount * width;
  const Pack *const packs = reinterpret_cast<const Pack *>(first + head);
  for (u32 i = block.thread; i < packCount; i += depth * threads) {
    Pack loaded[depth] = {};
    SE_UNROLL for (u32 row = 0; row < depth; ++row) {
      if (i + row * threads < packCount)
        loaded[row] = packs[i + row * threads];
    }
    SE_UNROLL for (u32 row = 0; row < depth; ++row) {
      if (i + row * threads < packCount)
        SE_UNROLL for (u32 k = 0; k < width; ++k) use(loaded[row].elements[k]);
    }
  }
  if (block.thread < head + (count - tail))
    use(first[block.thread < head ? block.thread : tail + block.thread - head]);
}

#endif

} // namespace streamexecutor::detail::steps

#endif
