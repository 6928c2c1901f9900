// CUDA's vector types, with its sizes and alignments.
#pragma once

#define __SE_VECTORS(name, T)                                                                      \
  struct name##1 {                                                                                 \
    T x;                                                                                           \
  };                                                                                               \
  struct alignas(2 * sizeof(T)) name##2 {                                                          \
    T x, y;                                                                                        \
  };                                                                                               \
  struct name##3 {                                                                                 \
    T x, y, z;                                                                                     \
  };                                                                                               \
  struct alignas(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 {                                     \
    T x, y, z, w;                                                                                  \
  };                                                                                               \
  constexpr name##1 make_##name##1(T x) { return {x}; }                                            \
  constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }                                    \
  constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                            \
  constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

__SE_VECTORS(char, signed char)
__SE_VECTORS(uchar, unsigned char)
__SE_VECTORS(short, short)
__SE_VECTORS(ushort, unsigned short)
__SE_VECTORS(int, int)
__SE_VECTORS(uint, unsigned int)
__SE_VECTORS(long, long)
__SE_VECTORS(ulong, unsigned long)
__SE_VECTORS(longlong, long long)
__SE_VECTORS(ulonglong, unsigned long long)
__SE_VECTORS(float, float)
__SE_VECTORS(double, double)

#define __SE_ALIGNED_VECTOR(name, T, bytes)                                                        \
  struct alignas(bytes) name##4_##bytes##a {                                                       \
    T x, y, z, w;                                                                                  \
  };                                                                                               \
  constexpr name##4_##bytes##a make_##name##4_##bytes##a(T x, T y, T z, T w) {                     \
    return {x, y, z, w};                                                                           \
  }
#define __SE_ALIGNED_VECTORS(name, T)                                                              \
  __SE_ALIGNED_VECTOR(name, T, 16) __SE_ALIGNED_VECTOR(name, T, 32)

__SE_ALIGNED_VECTORS(long, long)
__SE_ALIGNED_VECTORS(ulong, unsigned long)
__SE_ALIGNED_VECTORS(longlong, long long)
__SE_ALIGNED_VECTORS(ulonglong, unsigned long long)
__SE_ALIGNED_VECTORS(double, double)

struct dim3 {
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  constexpr operator uint3() const { return {x, y, z}; }

  unsigned x, y, z;
};
