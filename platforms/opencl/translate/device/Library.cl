// CUDA's built-in types and functions in OpenCL C, each named __se_ and then its CUDA name.
//
// The translator expands these macros itself and copies the definitions that a source uses, so a
// definition may use only earlier ones, and #if cannot ask about the device. It guards those that
// need doubles or 64-bit atomics.

// clang-format off
#define FUNCTION static inline __attribute__((overloadable))
#define DEFINE1(R, name, A, value) FUNCTION R __se_##name(A a) { return value; }
#define DEFINE2(R, name, A, B, value) FUNCTION R __se_##name(A a, B b) { return value; }
#define DEFINE3(R, name, A, B, C, value) FUNCTION R __se_##name(A a, B b, C c) { return value; }

// ---- Types ----

typedef char __SE_MAY_ALIAS __se_int8_t;
typedef uchar __SE_MAY_ALIAS __se_uint8_t;
typedef short __SE_MAY_ALIAS __se_int16_t;
typedef ushort __SE_MAY_ALIAS __se_uint16_t;
typedef int __SE_MAY_ALIAS __se_int32_t;
typedef uint __SE_MAY_ALIAS __se_uint32_t;
typedef long __SE_MAY_ALIAS __se_int64_t;
typedef ulong __SE_MAY_ALIAS __se_uint64_t;
typedef long __SE_MAY_ALIAS __se_intptr_t;
typedef ulong __SE_MAY_ALIAS __se_uintptr_t;
typedef long __SE_MAY_ALIAS __se_ptrdiff_t;
typedef ulong __SE_MAY_ALIAS __se_size_t;
typedef uchar __SE_MAY_ALIAS __se_uchar;
typedef ushort __SE_MAY_ALIAS __se_ushort;
typedef uint __SE_MAY_ALIAS __se_uint;
typedef ulong __SE_MAY_ALIAS __se_ulong;

// Structs, as in CUDA: OpenCL's own vectors differ in size, alignment and initialization.
#define VECTOR(name, alignment, fields, parameters, ...)                                           \
  typedef struct __attribute__((aligned(alignment))) { fields; } __SE_MAY_ALIAS __se_##name;       \
  static inline __se_##name __se_make_##name parameters {                                          \
    __se_##name vector = {__VA_ARGS__};                                                            \
    return vector;                                                                                 \
  }
#define VECTORS(name, T, bytes)                                                                    \
  VECTOR(name##1, bytes, T x, (T x), x)                                                            \
  VECTOR(name##2, 2 * bytes, T x; T y, (T x, T y), x, y)                                           \
  VECTOR(name##3, bytes, T x; T y; T z, (T x, T y, T z), x, y, z)                                  \
  VECTOR(name##4, bytes < 4 ? 4 * bytes : 16, T x; T y; T z; T w, (T x, T y, T z, T w), x, y, z, w)

VECTORS(char, char, 1)
VECTORS(uchar, uchar, 1)
VECTORS(short, short, 2)
VECTORS(ushort, ushort, 2)
VECTORS(int, int, 4)
VECTORS(uint, uint, 4)
VECTORS(long, long, 8)
VECTORS(ulong, ulong, 8)
VECTORS(longlong, long, 8)
VECTORS(ulonglong, ulong, 8)
VECTORS(float, float, 4)
VECTORS(double, double, 8)

// ---- Barriers ----

static inline void __se___syncthreads(void) { barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); }
static inline void __se___threadfence_block(void) {
  mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

// ---- Bytes ----

#define COPY(to, from)                                                                             \
  FUNCTION void __se_memcpy(to void *a, from const void *b, ulong count) {                         \
    for (ulong i = 0; i < count; ++i)                                                              \
      ((to uchar *)a)[i] = ((from const uchar *)b)[i];                                             \
  }
#define BYTES_IN(to)                                                                               \
  COPY(to, __private) COPY(to, __global) COPY(to, __local) COPY(to, __constant)                    \
  FUNCTION void __se_memset(to void *a, int value, ulong count) {                                  \
    for (ulong i = 0; i < count; ++i)                                                              \
      ((to uchar *)a)[i] = value;                                                                  \
  }
BYTES_IN(__private) BYTES_IN(__global) BYTES_IN(__local)

// ---- Mathematics. As in C++, an integer argument counts as a double. ----

#define UNARY_AS(name, value)                                                                      \
  DEFINE1(float, name##f, float, value)                                                            \
  DEFINE1(float, name, float, value)                                                               \
  DEFINE1(double, name, double, value)                                                             \
  DEFINE1(double, name, int, __se_##name((double)a))                                               \
  DEFINE1(double, name, uint, __se_##name((double)a))                                              \
  DEFINE1(double, name, long, __se_##name((double)a))                                              \
  DEFINE1(double, name, ulong, __se_##name((double)a))
#define UNARY(name) UNARY_AS(name, name(a))
#define MIXED(name, A, B)                                                                          \
  DEFINE2(double, name, A, B, name((double)a, (double)b))                                          \
  DEFINE2(double, name, B, A, name((double)a, (double)b))
#define BINARY(name)                                                                               \
  DEFINE2(float, name##f, float, float, name(a, b))                                                \
  DEFINE2(float, name, float, float, name(a, b))                                                   \
  DEFINE2(double, name, double, double, name(a, b))                                                \
  DEFINE2(double, name, int, int, name((double)a, (double)b))                                      \
  MIXED(name, float, double) MIXED(name, int, double)
#define TYPED(R, name, value)                                                                      \
  DEFINE1(R, name##f, float, value) DEFINE1(R, name, float, value) DEFINE1(R, name, double, value)
#define TEST(name) DEFINE1(bool, name, float, name(a)) DEFINE1(bool, name, double, name(a))
#define SCALE(name)                                                                                \
  DEFINE2(float, name##f, float, int, ldexp(a, b))                                                 \
  DEFINE2(float, name, float, int, ldexp(a, b)) DEFINE2(double, name, double, int, ldexp(a, b))

UNARY(acos) UNARY(acosh) UNARY(asin) UNARY(asinh) UNARY(atan) UNARY(atanh) UNARY(cbrt) UNARY(ceil)
UNARY(cos) UNARY(cosh) UNARY(cospi) UNARY(erf) UNARY(erfc) UNARY(exp) UNARY(exp2) UNARY(exp10)
UNARY(expm1) UNARY(fabs) UNARY(floor) UNARY(lgamma) UNARY(log) UNARY(log2) UNARY(log10) UNARY(log1p)
UNARY(logb) UNARY(rint) UNARY(round) UNARY(rsqrt) UNARY(sin) UNARY(sinh) UNARY(sinpi) UNARY(sqrt)
UNARY(tan) UNARY(tanh) UNARY(tgamma) UNARY(trunc)
UNARY_AS(nearbyint, rint(a)) UNARY_AS(rcbrt, 1 / cbrt(a))
BINARY(atan2) BINARY(copysign) BINARY(fdim) BINARY(fmax) BINARY(fmin) BINARY(fmod) BINARY(hypot)
BINARY(nextafter) BINARY(pow) BINARY(remainder)
MIXED(atan2, int, float) MIXED(fmax, int, float) MIXED(fmin, int, float) MIXED(fmod, int, float)
MIXED(hypot, int, float) MIXED(fdim, int, float) MIXED(remainder, int, float)
DEFINE2(float, pow, float, int, pown(a, b))
DEFINE2(double, pow, int, float, pow((double)a, (double)b))
TYPED(int, ilogb, ilogb(a)) TYPED(long, lrint, (long)rint(a)) TYPED(long, llrint, (long)rint(a))
TYPED(long, lround, (long)round(a)) TYPED(long, llround, (long)round(a))
TEST(isfinite) TEST(isinf) TEST(isnan) TEST(signbit)
SCALE(ldexp) SCALE(scalbn)
DEFINE3(float, fmaf, float, float, float, fma(a, b, c))
DEFINE3(float, fma, float, float, float, fma(a, b, c))
DEFINE3(double, fma, double, double, double, fma(a, b, c))
DEFINE3(float, norm3df, float, float, float, hypot(hypot(a, b), c))
DEFINE3(float, rnorm3df, float, float, float, 1 / hypot(hypot(a, b), c))

#define TWO_RESULTS(T, suffix, space)                                                              \
  DEFINE2(T, frexp##suffix, T, space int *, frexp(a, b))                                           \
  DEFINE2(T, modf##suffix, T, space T *, modf(a, b))                                               \
  DEFINE3(void, sincos##suffix, T, space T *, space T *, (void)(*b = sincos(a, c)))                \
  DEFINE3(void, sincospi##suffix, T, space T *, space T *, (void)(*b = sinpi(a), *c = cospi(a)))
#define TWO_RESULTS_IN(space)                                                                      \
  TWO_RESULTS(float, f, space) TWO_RESULTS(float, , space) TWO_RESULTS(double, , space)
TWO_RESULTS_IN(__private) TWO_RESULTS_IN(__global) TWO_RESULTS_IN(__local)

// OpenCL's abs is unsigned, and its min and max of a NaN are undefined.
DEFINE1(int, abs, int, (int)abs(a))
DEFINE1(long, abs, long, (long)abs(a))
DEFINE1(float, abs, float, fabs(a))
DEFINE1(double, abs, double, fabs(a))
DEFINE1(long, labs, long, (long)abs(a))
DEFINE1(long, llabs, long, (long)abs(a))
#define EXTREME_OF(name, function, T, U)                                                           \
  DEFINE2(T, name, T, T, function(a, b))                                                           \
  DEFINE2(U, name, U, U, function(a, b))                                                           \
  DEFINE2(U, name, T, U, function((U)a, b))                                                        \
  DEFINE2(U, name, U, T, function(a, (U)b))
#define EXTREME(name)                                                                              \
  EXTREME_OF(name, name, int, uint) EXTREME_OF(name, name, long, ulong)                            \
  EXTREME_OF(name, f##name, float, double)                                                         \
  DEFINE2(uint, u##name, uint, uint, name(a, b))                                                   \
  DEFINE2(long, ll##name, long, long, name(a, b))                                                  \
  DEFINE2(ulong, ull##name, ulong, ulong, name(a, b))
EXTREME(min) EXTREME(max)

// ---- Intrinsics ----

#define FAST(name) DEFINE1(float, __##name##f, float, native_##name(a))
FAST(cos) FAST(exp) FAST(exp10) FAST(log) FAST(log2) FAST(log10) FAST(sin) FAST(tan)
DEFINE2(float, __powf, float, float, native_powr(a, b))
DEFINE2(float, __fdividef, float, float, native_divide(a, b))
DEFINE2(float, fdividef, float, float, a / b)
DEFINE3(void, __sincosf, float, float *, float *, (void)(*b = native_sin(a), *c = native_cos(a)))
DEFINE1(float, __saturatef, float, fmin(fmax(a, 0.0f), 1.0f))

#define ROUNDED(name, operation)                                                                   \
  FUNCTION float __se___f##name##_rn(float a, float b) {                                           \
    __SE_ROUND_ALONE(float, a, operation, b, #name ".rn.f32", "f");                                \
    return a;                                                                                      \
  }                                                                                                \
  FUNCTION double __se___d##name##_rn(double a, double b) {                                        \
    __SE_ROUND_ALONE(double, a, operation, b, #name ".rn.f64", "d");                               \
    return a;                                                                                      \
  }
ROUNDED(add, +) ROUNDED(sub, -) ROUNDED(mul, *)
DEFINE2(float, __fdiv_rn, float, float, a / b)
DEFINE2(double, __ddiv_rn, double, double, a / b)
DEFINE1(float, __frcp_rn, float, 1 / a)
DEFINE1(float, __fsqrt_rn, float, sqrt(a))
DEFINE1(double, __dsqrt_rn, double, sqrt(a))
DEFINE3(float, __fmaf_rn, float, float, float, fma(a, b, c))
DEFINE3(double, __fma_rn, double, double, double, fma(a, b, c))

#define CONVERSIONS(name, From, To, saturation)                                                    \
  DEFINE1(To, name##_rn, From, convert_##To##saturation##_rte(a))                                  \
  DEFINE1(To, name##_rz, From, convert_##To##saturation##_rtz(a))                                  \
  DEFINE1(To, name##_ru, From, convert_##To##saturation##_rtp(a))                                  \
  DEFINE1(To, name##_rd, From, convert_##To##saturation##_rtn(a))
CONVERSIONS(__float2int, float, int, _sat) CONVERSIONS(__float2uint, float, uint, _sat)
CONVERSIONS(__double2int, double, int, _sat) CONVERSIONS(__double2float, double, float, )
CONVERSIONS(__int2float, int, float, ) CONVERSIONS(__uint2float, uint, float, )
DEFINE1(int, __float_as_int, float, as_int(a))
DEFINE1(uint, __float_as_uint, float, as_uint(a))
DEFINE1(float, __int_as_float, int, as_float(a))
DEFINE1(float, __uint_as_float, uint, as_float(a))
DEFINE1(long, __double_as_longlong, double, as_long(a))
DEFINE1(double, __longlong_as_double, long, as_double(a))

DEFINE1(int, __popc, uint, popcount(a))
DEFINE1(int, __popcll, ulong, popcount(a))
DEFINE1(int, __clz, int, clz(a))
DEFINE1(int, __clzll, long, clz(a))
DEFINE1(int, __ffs, int, 32 - clz((uint)a & -(uint)a))
DEFINE1(int, __ffsll, long, 64 - clz((ulong)a & -(ulong)a))
DEFINE2(int, __mul24, int, int, (uint)((int)((uint)a << 8) >> 8) * (uint)((int)((uint)b << 8) >> 8))
DEFINE2(uint, __umul24, uint, uint, (a & 0xffffff) * (b & 0xffffff))
DEFINE2(int, __mulhi, int, int, mul_hi(a, b))
DEFINE2(uint, __umulhi, uint, uint, mul_hi(a, b))
DEFINE2(long, __mul64hi, long, long, mul_hi(a, b))
DEFINE2(ulong, __umul64hi, ulong, ulong, mul_hi(a, b))
DEFINE3(uint, __sad, int, int, uint, abs_diff(a, b) + c)
DEFINE3(uint, __usad, uint, uint, uint, abs_diff(a, b) + c)
FUNCTION uint __se___brev(uint a) {
  a = (a >> 1 & 0x55555555) | (a & 0x55555555) << 1;
  a = (a >> 2 & 0x33333333) | (a & 0x33333333) << 2;
  a = (a >> 4 & 0x0f0f0f0f) | (a & 0x0f0f0f0f) << 4;
  return rotate(a & 0x00ff00ff, 24u) | rotate(a & 0xff00ff00, 8u);
}
DEFINE1(ulong, __brevll, ulong, upsample(__se___brev((uint)a), __se___brev((uint)(a >> 32))))

// ---- Atomics. Each gives the old value. ----

#define ATOMIC(name, T, space, function) DEFINE2(T, name, volatile space T *, T, function(a, b))
#define RETRY(name, T, Bits, space, exchange, value)                                               \
  FUNCTION T __se_##name(volatile space T *address, T b) {                                         \
    Bits seen = as_##Bits(*address), expected;                                                     \
    do {                                                                                           \
      expected = seen;                                                                             \
      const T a = as_##T(expected);                                                                \
      seen = exchange((volatile space Bits *)address, expected, as_##Bits((T)(value)));            \
    } while (seen != expected);                                                                    \
    return as_##T(seen);                                                                           \
  }
#define ATOMICS_OF(T, space)                                                                       \
  ATOMIC(atomicAdd, T, space, atomic_add) ATOMIC(atomicSub, T, space, atomic_sub)                  \
  ATOMIC(atomicMin, T, space, atomic_min) ATOMIC(atomicMax, T, space, atomic_max)                  \
  ATOMIC(atomicAnd, T, space, atomic_and) ATOMIC(atomicOr, T, space, atomic_or)                    \
  ATOMIC(atomicXor, T, space, atomic_xor) ATOMIC(atomicExch, T, space, atomic_xchg)                \
  DEFINE3(T, atomicCAS, volatile space T *, T, T, atomic_cmpxchg(a, b, c))
#define WIDE_EXTREMES(T, space)                                                                    \
  RETRY(atomicMin, T, ulong, space, atom_cmpxchg, min(a, b))                                       \
  RETRY(atomicMax, T, ulong, space, atom_cmpxchg, max(a, b))
#define ATOMICS_IN(space)                                                                          \
  ATOMICS_OF(int, space) ATOMICS_OF(uint, space)                                                   \
  ATOMIC(atomicExch, float, space, atomic_xchg)                                                    \
  RETRY(atomicAdd, float, uint, space, atomic_cmpxchg, a + b)                                      \
  RETRY(atomicInc, uint, uint, space, atomic_cmpxchg, a >= b ? 0 : a + 1)                          \
  RETRY(atomicDec, uint, uint, space, atomic_cmpxchg, a == 0 || a > b ? b : a - 1)                 \
  ATOMIC(atomicAdd, ulong, space, atom_add) ATOMIC(atomicExch, ulong, space, atom_xchg)            \
  DEFINE3(ulong, atomicCAS, volatile space ulong *, ulong, ulong, atom_cmpxchg(a, b, c))           \
  RETRY(atomicAdd, double, ulong, space, atom_cmpxchg, a + b)                                      \
  RETRY(atomicAnd, ulong, ulong, space, atom_cmpxchg, a & b)                                       \
  RETRY(atomicOr, ulong, ulong, space, atom_cmpxchg, a | b)                                        \
  RETRY(atomicXor, ulong, ulong, space, atom_cmpxchg, a ^ b)                                       \
  WIDE_EXTREMES(long, space) WIDE_EXTREMES(ulong, space)
ATOMICS_IN(__global) ATOMICS_IN(__local)
