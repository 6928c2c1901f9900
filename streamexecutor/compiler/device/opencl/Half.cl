// Conversions between a float and the bits of a half. They need no half arithmetic.

// PoCL's vload_half is a long routine, even where its compiler can use one instruction.
#if defined(__clang__) && defined(__F16C__)
#define SE_HAS_F16C 1
#else
#define SE_HAS_F16C 0
#endif

SE_INLINE float se_half_widen(ushort bits) {
#if SE_HAS_PTX
  float value;
  __asm__("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
#elif SE_HAS_F16C
  return __builtin_load_halff((const half *)&bits);
#else
  return vload_half(0, (const half *)&bits);
#endif
}

SE_INLINE ushort se_half_narrow(float value) {
  ushort bits;
#if SE_HAS_PTX
  __asm__("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
#elif SE_HAS_F16C
  __builtin_store_halff(value, (half *)&bits);
#else
  vstore_half_rte(value, 0, (half *)&bits);
#endif
  return bits;
}
