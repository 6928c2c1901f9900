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

// Clang puts the address of a kernel's local array into a static function that is always given it.
// PoCL gives each block its own array only in the kernel itself, so the function must be inlined.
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

// See OpenClAbi.h and opencl/waits/SubGroups.h.
#if SE_LAUNCHES_IN_WARPS && !SE_MISCOMPILES_LOOPS && defined(cl_khr_subgroup_ballot) &&            \
    defined(cl_khr_subgroup_rotate)
#define SE_HAS_WARPS 1
#define SE_WARP_KERNEL kernel __attribute__((intel_reqd_sub_group_size(32)))
#else
#define SE_HAS_WARPS 0
#endif

// The OpenCL platform knows which drivers have the faults below.

// See opencl/text/Qualifiers.h.
#if SE_MISSES_LOCAL_ALIASES
#define SE_ALIASED volatile
#else
#define SE_ALIASED
#endif

// See opencl/text/Hints.h.
#if SE_RUNS_EMPTY_ARMS
#define SE_EXPECT __builtin_expect
#else
#define SE_EXPECT(condition, value) condition
#endif

// See opencl/blocks/WholeBlock.h.
// It is the first work-item of the last row. A driver's loop over the work-items then skips each
// other row at once. For the first row, LLVM would join the tests into one on every work-item.
#define se_runs_block()                                                                            \
  (get_local_id(2) + 1 == get_local_size(2) && get_local_id(1) + 1 == get_local_size(1) &&         \
   get_local_id(0) == 0)
#define se_block_threads (se_local_size0 * se_local_size1 * se_local_size2)
#define SE_FOR_EACH_THREAD(bytes, alignment)                                                       \
  ((private char *)(ulong)__builtin_alloca_with_align(se_block_threads * (ulong)bytes,             \
                                                      8 * alignment))
// Intel's driver would run the one work-item as a vector with a mask. In a loop that it vectorises,
// it may take two 32-bit indices for one of 64 bits, or never finish compiling. No pragma keeps it
// from trying, but an asm statement does.
#if SE_MISCOMPILES_TANGLES
#define SE_BLOCK_KERNEL kernel __attribute__((intel_vec_len_hint(1)))
#define SE_BLOCK_LOOP                                                                              \
  for (; ({                                                                                        \
         __asm__ volatile("");                                                                     \
         true;                                                                                     \
       });)
#else
#define SE_BLOCK_KERNEL kernel
#define SE_BLOCK_LOOP for (;;)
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
#define se_fence_block() mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

#if SE_HAS_PTX
SE_INLINE uint se_lane(void) {
  uint lane;
  __asm__("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}
// The OpenCL platform reads it: see its RegisterLimits.h.
#define SE_LAUNCH_BOUND(threads) __asm__ volatile("// se_launch_bound " #threads)
// NVIDIA's mem_fence reaches only the block.
#define se_fence_device() __asm__ volatile("membar.gl;" ::: "memory")
#define se_multiply_add(a, b, c) fma(a, b, c)
#else
#define SE_LAUNCH_BOUND(threads)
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
#define se_fail(record, site, blockX, blockY, blockZ, x, y, z, byte, sharedBytes)                  \
  if (atomic_cmpxchg(record, 0u, site) == 0)                                                       \
  record[1] = blockX, record[2] = blockY, record[3] = blockZ, record[4] = x, record[5] = y,        \
  record[6] = z, record[7] = byte, record[8] = sharedBytes
