// Gives a kernel's random operands their values. An operand is named by `c`, the number of the
// constant that is its seed. The next constant is its first element's place in the sequence.
//
// An expression such as `x * x` names one operand twice, which shows only in the constants. So each
// is compared with the earlier ones of its type, and takes the values of one that is the same.

#define SE_SEED(c) arguments.constants[c]
#define SE_SKIP(c) arguments.constants[c + 1]
#define SE_IS_SAME(c, earlier) (SE_SEED(c) == SE_SEED(earlier) && SE_SKIP(c) == SE_SKIP(earlier))
#define SE_PER_BLOCK(T) (int)(16 / sizeof(T))

// One element's value.
#define SE_DEFINE_DRAW_ONE(T, draw)                                                                \
  SE_FUNCTION T draw##_one(u64 seed, u64 place) {                                                  \
    T values[SE_PER_BLOCK(T)];                                                                     \
    draw(seed, place / SE_PER_BLOCK(T), values);                                                   \
    T value = values[0];                                                                           \
    SE_UNROLL                                                                                      \
    for (int k = 1; k < SE_PER_BLOCK(T); ++k)                                                      \
      value = (int)(place % SE_PER_BLOCK(T)) == k ? values[k] : value;                             \
    return value;                                                                                  \
  }
SE_DEFINE_DRAW_ONE(u32, drawUniform_u32)
SE_DEFINE_DRAW_ONE(u64, drawUniform_u64)
SE_DEFINE_DRAW_ONE(f32, drawUniform_f32)
SE_DEFINE_DRAW_ONE(f32, drawNormal_f32)
#if SE_USES_DOUBLE
SE_DEFINE_DRAW_ONE(f64, drawUniform_f64)
SE_DEFINE_DRAW_ONE(f64, drawNormal_f64)
#endif
#define SE_DRAW_ONE(draw, c) draw##_one(SE_SEED(c), SE_SKIP(c) + i)

// The values of the SE_COLUMNS elements from `run` on, if SE_SKIP is a whole number of blocks. Such
// a run is whole blocks, or half of one.
#define SE_DECLARE_RUN(T, c)                                                                       \
  T drawn##c[SE_COLUMNS < SE_PER_BLOCK(T) ? SE_PER_BLOCK(T) : SE_COLUMNS];
#define SE_REUSE_RUN(c, earlier)                                                                   \
  if (SE_IS_SAME(c, earlier)) {                                                                    \
    SE_UNROLL                                                                                      \
    for (int k = 0; k < SE_COLUMNS; ++k)                                                           \
      drawn##c[k] = drawn##earlier[k];                                                             \
  } else
#define SE_DRAW_RUN(T, draw, c)                                                                    \
  {                                                                                                \
    for (int k = 0; k < SE_COLUMNS; k += SE_PER_BLOCK(T))                                          \
      draw(SE_SEED(c), (SE_SKIP(c) + run + k) / SE_PER_BLOCK(T), drawn##c + k);                    \
    if (SE_COLUMNS < SE_PER_BLOCK(T) && run % SE_PER_BLOCK(T) != 0) {                              \
      drawn##c[0] = drawn##c[SE_PER_BLOCK(T) - 2];                                                 \
      drawn##c[1] = drawn##c[SE_PER_BLOCK(T) - 1];                                                 \
    }                                                                                              \
  }

// What SE_COMPUTE uses beside each READ.
#define SE_READ_LANE_DRAWN(c, one) drawn##c[lane]
#define SE_READ_ELEMENT_DRAWN(c, one) (one)
