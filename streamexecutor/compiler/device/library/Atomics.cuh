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

// Sources define the forms that their GPU lacks, and some of those are here.
#define __SE_SCOPES(T, name, parameters, ...)                                                      \
  __SE_YIELDING T name parameters{__VA_ARGS__} __SE_YIELDING T name##_block parameters{            \
      __VA_ARGS__} __SE_YIELDING T name##_system parameters {                                      \
    __VA_ARGS__                                                                                    \
  }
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
#define __SE_BITWISE(T)                                                                            \
  __SE_FETCH(T, atomicAnd, __atomic_fetch_and)                                                     \
  __SE_FETCH(T, atomicOr, __atomic_fetch_or)                                                       \
  __SE_FETCH(T, atomicXor, __atomic_fetch_xor)
#define __SE_INTEGER_ATOMICS(T)                                                                    \
  __SE_FETCH(T, atomicAdd, __atomic_fetch_add)                                                     \
  __SE_FETCH(T, atomicSub, __atomic_fetch_sub)                                                     \
  __SE_BITWISE(T)                                                                                  \
  __SE_FETCH(T, atomicExch, __atomic_exchange_n)                                                   \
  __SE_EXTREMES(T)                                                                                 \
  __SE_COMPARE_AND_SWAP(T)

__SE_INTEGER_ATOMICS(int)
__SE_INTEGER_ATOMICS(unsigned)
__SE_INTEGER_ATOMICS(unsigned long long)
__SE_EXTREMES(long long)
__SE_BITWISE(long long)
__SE_COMPARE_AND_SWAP(unsigned short)
__SE_UPDATE(unsigned, atomicInc, old >= value ? 0 : old + 1)
__SE_UPDATE(unsigned, atomicDec, old == 0 || old > value ? value : old - 1)
__SE_FETCH_OR_UPDATE(float, atomicAdd, __atomic_fetch_add, old + value)
__SE_FETCH_OR_UPDATE(double, atomicAdd, __atomic_fetch_add, old + value)
__SE_UPDATE(float, atomicExch, value)

// Each element is a separate atomic operation, as on a GPU.
__SE_SCOPES(float2, atomicAdd, (float2 * to, float2 value),
            return {atomicAdd(&to->x, value.x), atomicAdd(&to->y, value.y)};)
__SE_SCOPES(float4, atomicAdd, (float4 * to, float4 value),
            return {atomicAdd(&to->x, value.x), atomicAdd(&to->y, value.y),
                    atomicAdd(&to->z, value.z), atomicAdd(&to->w, value.w)};)

// The forms that take an order and a scope get those of the functions above, or stronger.
enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};
#define __SE_ORDERED(name, next)                                                                   \
  template <class T, class Value>                                                                  \
  T __nv_atomic_fetch_##name(T *address, Value given, int, int = 0) {                              \
    return __se::update(address, [value = (T)given](T old) { return next; });                      \
  }                                                                                                \
  template <class T, class Value> void __nv_atomic_##name(T *address, Value value, int, int = 0) { \
    __nv_atomic_fetch_##name(address, value, 0);                                                   \
  }
__SE_ORDERED(add, old + value)
__SE_ORDERED(sub, old - value)
__SE_ORDERED(and, old &value)
__SE_ORDERED(or, old | value)
__SE_ORDERED(xor, old ^ value)
__SE_ORDERED(min, min(old, value))
__SE_ORDERED(max, max(old, value))
#define __nv_atomic_load(from, to, ...) __atomic_load(from, to, __ATOMIC_SEQ_CST)
#define __nv_atomic_load_n(from, ...) __atomic_load_n(from, __ATOMIC_SEQ_CST)
#define __nv_atomic_store(to, from, ...) __atomic_store(to, from, __ATOMIC_SEQ_CST)
#define __nv_atomic_store_n(to, value, ...) __atomic_store_n(to, value, __ATOMIC_SEQ_CST)
#define __nv_atomic_exchange(at, from, to, ...) __atomic_exchange(at, from, to, __ATOMIC_SEQ_CST)
#define __nv_atomic_exchange_n(at, value, ...) __atomic_exchange_n(at, value, __ATOMIC_SEQ_CST)
#define __nv_atomic_compare_exchange(at, expected, from, ...)                                      \
  __atomic_compare_exchange(at, expected, from, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)
#define __nv_atomic_compare_exchange_n(at, expected, value, ...)                                   \
  __atomic_compare_exchange_n(at, expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)
#define __nv_atomic_thread_fence(...) __threadfence()
