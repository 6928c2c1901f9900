// Atomic addition of an SE_RESULT, in OpenCL C.

#if SE_RESULT_BYTES == 4
#define SE_WORD_OF_RESULT u32
#define SE_FETCH_ADD atomic_add
#define SE_EXCHANGE_IF atomic_cmpxchg
#elif defined(cl_khr_int64_base_atomics)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define SE_WORD_OF_RESULT u64
#define SE_FETCH_ADD atom_add
#define SE_EXCHANGE_IF atom_cmpxchg
#elif SE_RESULT_IS_FLOAT || !defined(__ENDIAN_LITTLE__)
#error scatterAdd of this type needs cl_khr_int64_base_atomics, which this device lacks
#endif

#if SE_RESULT_IS_FLOAT
#define SE_DEFINE_ADD(name, space)                                                                 \
  SE_FUNCTION void name(space SE_RESULT *total, SE_RESULT term) {                                  \
    volatile space SE_WORD_OF_RESULT *const word = (volatile space SE_WORD_OF_RESULT *)total;      \
    union {                                                                                        \
      SE_WORD_OF_RESULT bits;                                                                      \
      SE_RESULT value;                                                                             \
    } sum;                                                                                         \
    SE_WORD_OF_RESULT seen = *word, expected;                                                      \
    do {                                                                                           \
      sum.bits = expected = seen;                                                                  \
      sum.value += term;                                                                           \
      seen = SE_EXCHANGE_IF(word, expected, sum.bits);                                             \
    } while (seen != expected);                                                                    \
  }
#elif defined(SE_FETCH_ADD)
#define SE_DEFINE_ADD(name, space)                                                                 \
  SE_FUNCTION void name(space SE_RESULT *total, SE_RESULT term) {                                  \
    SE_FETCH_ADD((volatile space SE_WRAPPING *)total, (SE_WRAPPING)term);                          \
  }
#else
// In two halves. Each carry is passed on by the thread that caused it, so the final sum is right.
#define SE_DEFINE_ADD(name, space)                                                                 \
  SE_FUNCTION void name(space SE_RESULT *total, SE_RESULT term) {                                  \
    volatile space u32 *const halves = (volatile space u32 *)total;                                \
    const u32 low = (u32)term;                                                                     \
    const u32 carry = atomic_add(halves, low) + low < low;                                         \
    atomic_add(halves + 1, (u32)((u64)term >> 32) + carry);                                        \
  }
#endif

// A compiler that takes inline PTX has an instruction for it, which never has to try again.
#if SE_RESULT_IS_FLOAT && SE_RESULT_BYTES == 4 && defined(__NV_CL_C_VERSION)
SE_FUNCTION void addToDevice(__global f32 *total, f32 term) {
  asm volatile("red.global.add.f32 [%0], %1;" ::"l"(total), "f"(term) : "memory");
}
#else
SE_DEFINE_ADD(addToDevice, __global)
#endif
SE_DEFINE_ADD(addToShared, __local)
