// Precedes every source.

#define SE_GLOBAL __global

#if SE_INLINE_KERNELS // See Workarounds::misplacesAlignedArguments.
#define __kernel __kernel __attribute__((always_inline))
#define kernel __kernel
#endif

#if SE_CONSTANT_DIMENSIONS // See Workarounds::needsConstantDimensions.
static inline size_t se_get_num_groups(uint dimension) {
  const size_t x = get_num_groups(0), y = get_num_groups(1), z = get_num_groups(2);
  return dimension == 0 ? x : dimension == 1 ? y : dimension == 2 ? z : 1;
}
#define get_num_groups se_get_num_groups
#endif

#if SE_AVOID_NATIVE_MATH // See Workarounds::inexactNativeMath.
#define native_cos cos
#define native_exp exp
#define native_exp10 exp10
#define native_log log
#define native_log10 log10
#define native_log2 log2
#define native_powr powr
#define native_sin sin
#define native_tan tan
#define native_divide(a, b) ((a) / (b))
#endif

// OpenCL C has no variadic macros, so the platform regroups the arguments first:
// SE_FUNCTION_TYPE(Name, Result)(ulong, Parameters...) and SE_CALL(Name)(f, arguments...).
// The function that they name is defined after the source. SE_UNIT tells objects apart.
#define SE_JOIN_EXPANDED(a, b) a##b
#define SE_JOIN(a, b) SE_JOIN_EXPANDED(a, b)
#define SE_CALL(Name) SE_JOIN(SE_UNIT, Name)
#define SE_FUNCTION_TYPE(Name, Result)                                                             \
  typedef ulong Name;                                                                              \
  Result SE_CALL(Name)
