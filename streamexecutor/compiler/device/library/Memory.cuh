// Loads and stores with cache hints, and CUDA's address spaces.
#pragma once

#include "Library.cuh"

// The empty pack makes a source's own template the better match.
#define __SE_LOAD(name)                                                                            \
  template <class T, class... None> T name(const T *address, None...) { return *address; }
#define __SE_STORE(name)                                                                           \
  template <class T, class Value> void name(T *address, Value value) { *address = value; }
// clang-format off
__SE_LOAD(__ldg) __SE_LOAD(__ldca) __SE_LOAD(__ldcg) __SE_LOAD(__ldcs) __SE_LOAD(__ldlu)
__SE_STORE(__stwb) __SE_STORE(__stcg) __SE_STORE(__stcs) __SE_STORE(__stwt)

namespace __se {
template <unsigned bytes> struct Piece { using Type = uint64_t; };
template <> struct Piece<4> { using Type = uint32_t; };
template <> struct Piece<2> { using Type = uint16_t; };
template <> struct Piece<1> { using Type = uint8_t; };
} // namespace __se
// clang-format on

// This one reads anew each time, so a loop may wait on it.
template <class T> T __ldcv(const T *address) {
  using Piece = typename __se::Piece<alignof(T)>::Type;
  Piece pieces[sizeof(T) / sizeof(Piece)];
  for (unsigned i = 0; i < sizeof(T) / sizeof(Piece); ++i)
    pieces[i] = ((const volatile Piece *)address)[i];
  T value;
  __builtin_memcpy((void *)&value, pieces, sizeof(T));
  return value;
}

// se-compile answers these where it can see what the pointer was made from: passes/SpaceTests.h.
#ifdef __SE_COMPILER
#define __SE_SPACE_TEST(name)                                                                      \
  extern "C" __attribute__((const)) __SE_REFUSED(#name " on a pointer of unknown origin") unsigned \
  name(const void *);
#else
#define __SE_SPACE_TEST(name)                                                                      \
  __SE_REFUSED(#name " with the system's compiler") unsigned name(const void *);
#endif
__SE_SPACE_TEST(__isGlobal)
__SE_SPACE_TEST(__isShared)
__SE_SPACE_TEST(__isConstant)
__SE_SPACE_TEST(__isLocal)
__SE_INLINE unsigned __isCtaShared(const void *pointer) { return __isShared(pointer); }
__SE_REFUSED("__isGridConstant") unsigned __isGridConstant(const void *);

// An address within a space is the generic one, but for shared memory.
#define __SE_SAME_ADDRESSES(space)                                                                 \
  inline size_t __cvta_generic_to_##space(const void *pointer) { return (size_t)pointer; }         \
  inline void *__cvta_##space##_to_generic(size_t address) { return (void *)address; }
__SE_SAME_ADDRESSES(global)
__SE_SAME_ADDRESSES(constant)
__SE_SAME_ADDRESSES(grid_constant)
__SE_SAME_ADDRESSES(local)

// Sources keep these in 32 bits. Any other shared variable is near enough to supply the rest.
inline size_t __cvta_generic_to_shared(const void *pointer) { return (uint32_t)(size_t)pointer; }
__SE_YIELDING void *__cvta_shared_to_generic(size_t address) {
  static __shared__ char neighbour;
  return (void *)((size_t)&neighbour + (int32_t)(address - (size_t)&neighbour));
}

extern "C" void *__se_allocate_aligned(size_t alignment, size_t bytes) __asm__("aligned_alloc");
inline void *__nv_aligned_device_malloc(size_t bytes, size_t alignment) {
  return __se_allocate_aligned(alignment, (bytes + alignment - 1) / alignment * alignment);
}
