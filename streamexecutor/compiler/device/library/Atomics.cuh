// Atomic operations. Each gives the old value.
#pragma once

#include "Math.cuh"

namespace __se {

// CUDA's atomics are relaxed, and its fences order them. TSan does not follow fences, and on x86
// the stronger order is the same instruction.
constexpr int order = __ATOMIC_ACQ_REL;

template <class T, class Change> T update(T *address, Change change) {
  T old, next;
  __atomic_load(address, &old, __ATOMIC_RELAXED);
  do
    next = change(old);
  while (!__atomic_compare_exchange(address, &old, &next, true, order, __ATOMIC_RELAXED));
  return old;
}

} // namespace __se

#define __SE_SCOPES(T, name, parameters, ...)                                                      \
  inline T name parameters { __VA_ARGS__ }                                                         \
  inline T name##_block parameters { __VA_ARGS__ }                                                 \
  inline T name##_system parameters { __VA_ARGS__ }
#define __SE_FETCH(T, name, builtin)                                                               \
  __SE_SCOPES(T, name, (T * address, T value), return builtin(address, value, __se::order);)
#define __SE_UPDATE(T, name, next)                                                                 \
  __SE_SCOPES(T, name, (T * address, T value),                                                     \
              return __se::update(address, [value](T old) { return next; });)
#ifdef __SE_COMPILER // One instruction, where a loop would have to be run for each lane.
#define __SE_FETCH_OR_UPDATE(T, name, builtin, next) __SE_FETCH(T, name, builtin)
#else
#define __SE_FETCH_OR_UPDATE(T, name, builtin, next) __SE_UPDATE(T, name, next)
#endif
#define __SE_EXTREMES(T)                                                                           \
  __SE_FETCH_OR_UPDATE(T, atomicMin, __atomic_fetch_min, min(old, value))                          \
  __SE_FETCH_OR_UPDATE(T, atomicMax, __atomic_fetch_max, max(old, value))
#define __SE_COMPARE_AND_SWAP(T)                                                                   \
  __SE_SCOPES(T, atomicCAS, (T * address, T expected, T value),                                    \
              return __sync_val_compare_and_swap(address, expected, value);)
#define __SE_INTEGER_ATOMICS(T)                                                                    \
  __SE_FETCH(T, atomicAdd, __atomic_fetch_add)                                                     \
  __SE_FETCH(T, atomicSub, __atomic_fetch_sub)                                                     \
  __SE_FETCH(T, atomicAnd, __atomic_fetch_and)                                                     \
  __SE_FETCH(T, atomicOr, __atomic_fetch_or)                                                       \
  __SE_FETCH(T, atomicXor, __atomic_fetch_xor)                                                     \
  __SE_FETCH(T, atomicExch, __atomic_exchange_n)                                                   \
  __SE_EXTREMES(T)                                                                                 \
  __SE_COMPARE_AND_SWAP(T)

__SE_INTEGER_ATOMICS(int)
__SE_INTEGER_ATOMICS(unsigned)
__SE_INTEGER_ATOMICS(unsigned long long)
__SE_EXTREMES(long long)
__SE_COMPARE_AND_SWAP(unsigned short)
__SE_UPDATE(unsigned, atomicInc, old >= value ? 0 : old + 1)
__SE_UPDATE(unsigned, atomicDec, old == 0 || old > value ? value : old - 1)
__SE_FETCH_OR_UPDATE(float, atomicAdd, __atomic_fetch_add, old + value)
__SE_FETCH_OR_UPDATE(double, atomicAdd, __atomic_fetch_add, old + value)
__SE_UPDATE(float, atomicExch, value)
