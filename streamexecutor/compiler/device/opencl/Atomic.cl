// atomicAdd for floats and doubles.

#define SE_ADD_BY_SWAPPING(space, T, Bits, swap)                                                   \
  SE_INLINE T se_atomic_add_##space##_##T(space T *address, T value) {                             \
    volatile space Bits *bits = (volatile space Bits *)address;                                    \
    Bits seen = *bits, expected;                                                                   \
    do {                                                                                           \
      expected = seen;                                                                             \
      seen = swap(bits, expected, as_##Bits(as_##T(expected) + value));                            \
    } while (seen != expected);                                                                    \
    return as_##T(seen);                                                                           \
  }

#define SE_ADD_BY_PTX(space, T, instruction, constraint)                                           \
  SE_INLINE T se_atomic_add_##space##_##T(space T *address, T value) {                             \
    T old;                                                                                         \
    __asm__ volatile(instruction " %0, [%1], %2;"                                                  \
                     : "=" constraint(old)                                                         \
                     : "l"((ulong)address), constraint(value)                                      \
                     : "memory");                                                                  \
    return old;                                                                                    \
  }

#if SE_HAS_PTX
SE_ADD_BY_PTX(global, float, "atom.global.add.f32", "f")
SE_ADD_BY_PTX(global, double, "atom.global.add.f64", "d")
#else
SE_ADD_BY_SWAPPING(global, float, uint, atomic_cmpxchg)
#endif
SE_ADD_BY_SWAPPING(local, float, uint, atomic_cmpxchg)

#if SE_HAS_DOUBLES && defined(cl_khr_int64_base_atomics)
#if !SE_HAS_PTX
SE_ADD_BY_SWAPPING(global, double, ulong, atom_cmpxchg)
#endif
SE_ADD_BY_SWAPPING(local, double, ulong, atom_cmpxchg)
#endif
