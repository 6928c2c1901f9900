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
#define se_math_fast_divide(a, b) ((a) / (b))
#define se_math_fast_exp exp
#define se_math_fast_exp10 exp10
#define se_math_fast_log log
#define se_math_fast_log10 log10
#define se_math_fast_log2 log2
#define se_math_fast_pow pow
#define se_math_fast_sin sin
#define se_math_fast_tan tan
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
