// Barriers, fences and traps.
#pragma once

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

inline void __threadfence_block() { __atomic_signal_fence(__ATOMIC_SEQ_CST); }
inline void __threadfence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
inline void __threadfence_system() { __threadfence(); }
// CUDA allows a sleep of no time.
inline void __nanosleep(unsigned) {}

[[noreturn]] inline void __trap(const char *file = __builtin_FILE(), __SE_LINE) {
  __se::fail(file, line, "__trap() was called", "");
  __builtin_unreachable();
}

// A launch starts only after the one before it has ended, so these have nothing to do.
inline void cudaGridDependencySynchronize() {}
inline void cudaTriggerProgrammaticLaunchCompletion() {}
