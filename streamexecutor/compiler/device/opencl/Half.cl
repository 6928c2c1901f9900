// Conversions between a float and the bits of a half. They need no half arithmetic.

SE_INLINE float se_half_widen(ushort bits) {
#if SE_HAS_PTX
  float value;
  __asm__("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
  return value;
#else
  return vload_half(0, (const half *)&bits);
#endif
}

SE_INLINE ushort se_half_narrow(float value) {
  ushort bits;
#if SE_HAS_PTX
  __asm__("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
#else
  vstore_half_rte(value, 0, (half *)&bits);
#endif
  return bits;
}
