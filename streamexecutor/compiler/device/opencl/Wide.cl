// Integers of 65 to 128 bits. `x` is the low half.

SE_INLINE ulong2 se_wide_add(ulong2 a, ulong2 b) {
  return (ulong2)(a.x + b.x, a.y + b.y + (a.x + b.x < a.x));
}

SE_INLINE ulong2 se_wide_sub(ulong2 a, ulong2 b) {
  return (ulong2)(a.x - b.x, a.y - b.y - (a.x < b.x));
}

SE_INLINE ulong2 se_wide_mul(ulong2 a, ulong2 b) {
  return (ulong2)(a.x * b.x, mul_hi(a.x, b.x) + a.x * b.y + a.y * b.x);
}

// OpenCL takes the count of a shift modulo 64.
SE_INLINE ulong2 se_wide_shl(ulong2 a, ulong2 count) {
  return count.x >= 64 ? (ulong2)(0ul, a.x << count.x)
                       : (ulong2)(a.x << count.x, a.y << count.x | a.x >> 1 >> ~count.x);
}

SE_INLINE ulong2 se_wide_lshr(ulong2 a, ulong2 count) {
  return count.x >= 64 ? (ulong2)(a.y >> count.x, 0ul)
                       : (ulong2)(a.x >> count.x | a.y << 1 << ~count.x, a.y >> count.x);
}

SE_INLINE ulong2 se_wide_ashr(ulong2 a, ulong2 count) {
  return (long)a.y < 0 ? ~se_wide_lshr(~a, count) : se_wide_lshr(a, count);
}

SE_INLINE ulong2 se_wide_clz(ulong2 a) {
  return (ulong2)(a.y != 0 ? clz(a.y) : 64 + clz(a.x), 0ul);
}

// These two clear the bits above the lowest `bits`, or fill them with the sign.
SE_INLINE ulong2 se_wide_cut(ulong2 a, uint bits) {
  return (ulong2)(a.x, a.y << (128 - bits) >> (128 - bits));
}

SE_INLINE ulong2 se_wide_extend(ulong2 a, uint bits) {
  return (ulong2)(a.x, (ulong)((long)(a.y << (128 - bits)) >> (128 - bits)));
}

// Negative, zero or positive.
SE_INLINE int se_wide_compare(ulong2 a, ulong2 b, bool isSigned) {
  if (a.y == b.y)
    return (a.x > b.x) - (a.x < b.x);
  return (isSigned ? (long)a.y < (long)b.y : a.y < b.y) ? -1 : 1;
}
