// Precedes every source.

#define SE_GLOBAL __global

#if SE_INLINE_KERNELS // See Workarounds::misplacesAlignedArguments.
#define __kernel __kernel __attribute__((always_inline))
#define kernel __kernel
#endif

#if SE_CONSTANT_DIMENSIONS // See Workarounds::needsConstantDimensions.
// A sum, because the optimiser would turn a choice back into what the driver cannot handle.
#define SE_BY_DIMENSION(name, beyond)                                                              \
  static inline size_t se_##name(uint d) {                                                         \
    return (d == 0) * name(0) + (d == 1) * name(1) + (d == 2) * name(2) + (d > 2) * beyond;        \
  }
SE_BY_DIMENSION(get_global_id, 0)
SE_BY_DIMENSION(get_group_id, 0)
SE_BY_DIMENSION(get_local_id, 0)
SE_BY_DIMENSION(get_global_size, 1)
SE_BY_DIMENSION(get_local_size, 1)
SE_BY_DIMENSION(get_num_groups, 1)
#define get_global_id(d) (__builtin_constant_p(d) ? get_global_id(d) : se_get_global_id(d))
#define get_group_id(d) (__builtin_constant_p(d) ? get_group_id(d) : se_get_group_id(d))
#define get_local_id(d) (__builtin_constant_p(d) ? get_local_id(d) : se_get_local_id(d))
#define get_global_size(d) (__builtin_constant_p(d) ? get_global_size(d) : se_get_global_size(d))
#define get_local_size(d) (__builtin_constant_p(d) ? get_local_size(d) : se_get_local_size(d))
#define get_num_groups(d) (__builtin_constant_p(d) ? get_num_groups(d) : se_get_num_groups(d))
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
