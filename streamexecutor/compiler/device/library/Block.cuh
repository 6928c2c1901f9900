// Barriers, fences, traps and clocks.
#pragma once

#include "Library.cuh"

#define __SE_LINE unsigned line = __builtin_LINE()

__SE_INLINE void __syncthreads(__SE_LINE) { __se::waitAtBarrier(line); }
inline int __syncthreads_count(int predicate, __SE_LINE) {
  return __se::countAtBarrier(predicate != 0, line);
}
inline int __syncthreads_or(int predicate, __SE_LINE) {
  return __syncthreads_count(predicate, line) != 0;
}
inline int __syncthreads_and(int predicate, __SE_LINE) {
  return __syncthreads_count(!predicate, line) == 0;
}
// All of the block's threads wait, so the barrier's number does not matter, and nor does the line.
__SE_INLINE void __barrier_sync(unsigned) { __syncthreads(0); }
__SE_REFUSED("a barrier for part of a block") void __barrier_sync_count(unsigned, unsigned);

inline void __threadfence_block() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }
inline void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
inline void __threadfence_system() { __threadfence(); }
// CUDA allows a sleep of no time.
inline void __nanosleep(unsigned) {}

[[noreturn]] inline void __trap(const char *file = __builtin_FILE(), __SE_LINE) {
  __se::fail(file, line, "__trap() was called", "");
  __builtin_unreachable();
}
[[noreturn]] inline void __brkpt(const char *file = __builtin_FILE(), __SE_LINE) {
  __se::fail(file, line, "__brkpt() was called", "");
  __builtin_unreachable();
}
// No profiler is there to count it.
inline void __prof_trigger(int) {}

#ifdef __SE_COMPILER
inline long long clock64() { return __builtin_readcyclecounter(); }
#elif defined(__x86_64__)
inline long long clock64() { return __builtin_ia32_rdtsc(); }
#else
__SE_REFUSED("clock64 on this CPU") long long clock64();
#endif
// <time.h> has another for the host.
typedef long clock_t;
__SE_YIELDING clock_t clock() { return clock64(); }

// A launch starts only after the one before it has ended, so these have nothing to do.
inline void cudaGridDependencySynchronize() {}
inline void cudaTriggerProgrammaticLaunchCompletion() {}

#define __SE_CLUSTER(name) __SE_REFUSED("thread-block clusters") name
__SE_CLUSTER(dim3 __clusterDim());
__SE_CLUSTER(dim3 __clusterGridDimInClusters());
__SE_CLUSTER(dim3 __clusterIdx());
__SE_CLUSTER(dim3 __clusterRelativeBlockIdx());
__SE_CLUSTER(unsigned __clusterDimIsSpecified());
__SE_CLUSTER(unsigned __clusterRelativeBlockRank());
__SE_CLUSTER(unsigned __clusterSizeInBlocks());
__SE_CLUSTER(unsigned __cluster_query_shared_rank(const void *));
__SE_CLUSTER(unsigned __isClusterShared(const void *));
__SE_CLUSTER(uint2 __cluster_map_shared_multicast(const void *, unsigned));
__SE_CLUSTER(void *__cluster_map_shared_rank(const void *, unsigned));
__SE_CLUSTER(void __cluster_barrier_arrive());
__SE_CLUSTER(void __cluster_barrier_arrive_relaxed());
__SE_CLUSTER(void __cluster_barrier_wait());
__SE_CLUSTER(void __threadfence_cluster());
