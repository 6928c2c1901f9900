// The 16-bit floats, in the common part of CUDA C++ and OpenCL C. Their values are their bits, and
// are only converted: h16 is a half, and g16 a bfloat16. The prelude has the conversions of a half.

SE_DEFINE_TYPE(h16, SE_SHORT)
SE_DEFINE_TYPE(g16, SE_SHORT)

#define SE_WIDEN_h16 widenHalf
#define SE_NARROW_h16(x) (x != x ? 0x7fff : narrowToHalf(x))
#define SE_WIDEN_g16(bits) SE_BITS_f32((u32)bits << 16)
#define SE_NARROW_g16(x) (x != x ? 0x7fff : (SE_WORD(x) + 0x7fff + (SE_WORD(x) >> 16 & 1)) >> 16)

// The twins of toOddFloat.
SE_FUNCTION f32 toOddFloat_u64(u64 size) {
  f32 scale = 1;
  for (; size >> 24 != 0; scale *= 256)
    size = size >> 8 | ((size & 0xff) != 0);
  return (f32)(u32)size * scale;
}
SE_FUNCTION f32 toOddFloat_i64(i64 x) {
  return x < 0 ? -toOddFloat_u64(0 - (u64)x) : toOddFloat_u64(x);
}
#if SE_USES_DOUBLE
SE_FUNCTION f32 toOddFloat_f64(f64 x) {
  const f32 nearest = (f32)x;
  const f64 found = fabs((f64)nearest), size = fabs(x);
  return SE_BITS_f32((SE_WORD(nearest) - (found > size)) | (found > size || found < size));
}
#endif
