// The parts of CUDA's math that are not one call of OpenCL's.

// __expf and its kin. Only on NVIDIA's driver are the native functions known to be as exact as
// those.
#if SE_HAS_PTX
#define se_math_fast_cos native_cos
#define se_math_fast_divide native_divide
#define se_math_fast_exp native_exp
#define se_math_fast_exp10 native_exp10
#define se_math_fast_log native_log
#define se_math_fast_log10 native_log10
#define se_math_fast_log2 native_log2
#define se_math_fast_pow native_powr
#define se_math_fast_sin native_sin
#define se_math_fast_tan native_tan
#else
#define se_math_fast_cos cos
#define se_math_fast_divide(a, b) ((a) / (fabs(b) > 0x1p126f ? (b)*INFINITY : (b)))
#define se_math_fast_exp exp
#define se_math_fast_exp10 exp10
#define se_math_fast_log log
#define se_math_fast_log10 log10
#define se_math_fast_log2 log2
#define se_math_fast_pow pow
#define se_math_fast_sin sin
#define se_math_fast_tan tan
#endif

// OpenCL does not say which of two zeros is the less. NVIDIA's takes -0, as CUDA does.
#if SE_HAS_PTX
#define se_math_min fmin
#define se_math_max fmax
#else
#define SE_EXTREMES(T, Bits)                                                                       \
  SE_INLINE __attribute__((overloadable)) T se_math_min(T a, T b) {                                \
    return a == b ? as_##T(as_##Bits(a) | as_##Bits(b)) : fmin(a, b);                              \
  }                                                                                                \
  SE_INLINE __attribute__((overloadable)) T se_math_max(T a, T b) {                                \
    return a == b ? as_##T(as_##Bits(a) & as_##Bits(b)) : fmax(a, b);                              \
  }
SE_EXTREMES(float, uint)
#if SE_HAS_DOUBLES
SE_EXTREMES(double, ulong)
#endif
#endif

#if SE_HAS_PTX
SE_INLINE ulong se_math_read_clock(void) {
  ulong cycles;
  __asm__ volatile("mov.u64 %0, %%clock64;" : "=l"(cycles));
  return cycles;
}
#define se_math_clock se_math_read_clock
#elif defined(__x86_64__)
#define se_math_clock __builtin_readcyclecounter
#endif

// Each gives one of a function's two results.
#define SE_SPLIT_RESULTS(T)                                                                        \
  SE_INLINE __attribute__((overloadable)) T se_math_mantissa(T x) {                                \
    int exponent;                                                                                  \
    return frexp(x, &exponent);                                                                    \
  }                                                                                                \
  SE_INLINE __attribute__((overloadable)) int se_math_exponent(T x) {                              \
    int exponent;                                                                                  \
    frexp(x, &exponent);                                                                           \
    return exponent;                                                                               \
  }                                                                                                \
  SE_INLINE __attribute__((overloadable)) T se_math_fraction(T x) {                                \
    T whole;                                                                                       \
    return modf(x, &whole);                                                                        \
  }                                                                                                \
  SE_INLINE __attribute__((overloadable)) int se_math_quotient(T a, T b) {                         \
    int quotient;                                                                                  \
    remquo(a, b, &quotient);                                                                       \
    return quotient;                                                                               \
  }
SE_SPLIT_RESULTS(float)
#if SE_HAS_DOUBLES
SE_SPLIT_RESULTS(double)
#endif
