// The start of all OpenCL C that se-compile writes. The other files here follow if they are needed.

// se-compile has chosen which products are fused.
#pragma OPENCL FP_CONTRACT OFF

#ifdef __NV_CL_C_VERSION
#define SE_HAS_PTX 1
#else
#define SE_HAS_PTX 0
#endif

#if SE_HAS_DOUBLES
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#endif

// PoCL loses track of a kernel's local arrays in a function that is not inlined.
#define SE_INLINE static inline __attribute__((always_inline))

// CUDA code reads memory as whatever type it likes, so every access goes through one of these.
#define SE_ALIAS(T) typedef T __attribute__((may_alias)) se_##T;
#define SE_ALIASES(T) SE_ALIAS(T) SE_ALIAS(T##2) SE_ALIAS(T##4) SE_ALIAS(T##8) SE_ALIAS(T##16)
SE_ALIASES(uchar)
SE_ALIASES(ushort)
SE_ALIASES(uint)
SE_ALIASES(ulong)
SE_ALIASES(float)
#if SE_HAS_DOUBLES
SE_ALIASES(double)
#else // The code then only moves their bits.
#undef as_double
#define as_double as_ulong
#define double ulong
#define double2 ulong2
#define se_double se_ulong
#define se_double2 se_ulong2
#endif

// See opencl/text/Qualifiers.h. The OpenCL platform knows which drivers have these faults.
#if SE_REPEATS_LOADS
#define SE_KEPT volatile
#else
#define SE_KEPT
#endif
#if SE_MISSES_LOCAL_ALIASES
#define SE_ALIASED volatile
#else
#define SE_ALIASED
#endif

// For a kernel with more than plain barriers. A loop with barriers and two exits makes PoCL choose
// its other method, which is slower but fails less. This one never runs.
#if SE_MISCOMPILES_HARD_BARRIERS
#define SE_BEFORE_HARD_BARRIERS                                                                    \
  for (uint i = get_work_dim(); i > 3; i += get_num_groups(0)) {                                   \
    barrier(CLK_LOCAL_MEM_FENCE);                                                                  \
    if (i == get_num_groups(1))                                                                    \
      break;                                                                                       \
    barrier(CLK_GLOBAL_MEM_FENCE);                                                                 \
  }
#else
#define SE_BEFORE_HARD_BARRIERS
#endif

// A launch has no offset, but the driver cannot know that, so it does not see a negation here.
#if SE_SHARES_NEGATIONS
#define se_negate_float(x) as_float(as_uint(x) ^ ((uint)get_global_offset(0) | 1u << 31))
#define se_negate_double(x) as_double(as_ulong(x) ^ (get_global_offset(0) | 1ul << 63))
#else
#define se_negate_float(x) (-x)
#define se_negate_double(x) (-x)
#endif

// Pointers as numbers: see opencl/Pointers.h.
#define SE_TAG_global 0ul
#define SE_TAG_local 1ul
#define SE_TAG_private 2ul
#define SE_TAG_constant 3ul
#define SE_TAG(space, pointer) ((ulong)(pointer) | SE_TAG_##space << 61)
#define SE_IS(space, number) ((number) >> 61 == SE_TAG_##space)
#define SE_UNTAG(space, number) ((space char *)((number) - (SE_TAG_##space << 61)))

#define se_rank()                                                                                  \
  ((get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0))
#define se_thread_count() ((uint)(get_local_size(0) * get_local_size(1) * get_local_size(2)))
#define se_fence_block() mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

#if SE_HAS_PTX
SE_INLINE uint se_lane(void) {
  uint lane;
  __asm__("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}
// NVIDIA's mem_fence reaches only the block.
#define se_fence_device() __asm__ volatile("membar.gl;" ::: "memory")
#define se_multiply_add(a, b, c) fma(a, b, c)
#else
#define se_lane() ((uint)se_rank() % 32)
#define se_fence_device() se_fence_block()
// fma() is very slow on a device that has no instruction for it.
#define SE_MULTIPLY_ADD(T)                                                                         \
  SE_INLINE __attribute__((overloadable)) T se_multiply_add(T a, T b, T c) { return a * b + c; }
#pragma OPENCL FP_CONTRACT ON
SE_MULTIPLY_ADD(float)
#if SE_HAS_DOUBLES
SE_MULTIPLY_ADD(double)
#endif
#pragma OPENCL FP_CONTRACT OFF
#endif

// `record` is a FailureRecord.
#define se_fail(record, site)                                                                      \
  if (atomic_cmpxchg(record, 0u, site) == 0)                                                       \
  record[1] = get_group_id(0), record[2] = get_group_id(1), record[3] = get_group_id(2),           \
  record[4] = get_local_id(0), record[5] = get_local_id(1), record[6] = get_local_id(2)
