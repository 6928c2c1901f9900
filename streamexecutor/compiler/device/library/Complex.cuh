// <cuComplex.h>. The guard is the toolkit's, whose libraries' headers include it.
#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_
#pragma GCC system_header

#ifdef __SE_COMPILER
#pragma clang force_cuda_host_device begin
#endif

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

// The source's macros are in force here, so the names are reserved ones. Division scales both
// operands first, which keeps the squares in range.
#define __SE_COMPLEX(C, T, f)                                                                      \
  inline C make_##C(T __x, T __y) { return {__x, __y}; }                                           \
  inline T cuCreal##f(C __z) { return __z.x; }                                                     \
  inline T cuCimag##f(C __z) { return __z.y; }                                                     \
  inline T cuCabs##f(C __z) { return hypot##f(__z.x, __z.y); }                                     \
  inline C cuConj##f(C __z) { return {__z.x, -__z.y}; }                                            \
  inline C cuCadd##f(C __a, C __b) { return {__a.x + __b.x, __a.y + __b.y}; }                      \
  inline C cuCsub##f(C __a, C __b) { return {__a.x - __b.x, __a.y - __b.y}; }                      \
  inline C cuCmul##f(C __a, C __b) {                                                               \
    return {__a.x * __b.x - __a.y * __b.y, __a.x * __b.y + __a.y * __b.x};                         \
  }                                                                                                \
  inline C cuCfma##f(C __a, C __b, C __c) {                                                        \
    return {__a.x * __b.x + __c.x - __a.y * __b.y, __a.x * __b.y + __c.y + __a.y * __b.x};         \
  }                                                                                                \
  inline C cuCdiv##f(C __a, C __b) {                                                               \
    const T __scale = 1 / (fabs##f(__b.x) + fabs##f(__b.y));                                       \
    __a = {__a.x * __scale, __a.y * __scale}, __b = {__b.x * __scale, __b.y * __scale};            \
    const C __top = cuCmul##f(__a, cuConj##f(__b));                                                \
    const T __bottom = __b.x * __b.x + __b.y * __b.y;                                              \
    return {__top.x / __bottom, __top.y / __bottom};                                               \
  }
__SE_COMPLEX(cuFloatComplex, float, f)
__SE_COMPLEX(cuDoubleComplex, double, )

inline cuComplex make_cuComplex(float __x, float __y) { return {__x, __y}; }
inline cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex __z) { return {__z.x, __z.y}; }
inline cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex __z) {
  return {(float)__z.x, (float)__z.y};
}

#ifdef __SE_COMPILER
#pragma clang force_cuda_host_device end
#endif

#endif
