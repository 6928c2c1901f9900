// Precedes every source.

#define SE_GLOBAL __global

#if SE_INLINE_KERNELS // See Workarounds::misplacesAlignedArguments.
#define __kernel __kernel __attribute__((always_inline))
#define kernel __kernel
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
