// Each block finds the first extreme of its span. It writes the value to the output, and the
// position to SE_POSITIONS. The second pass runs on those values in one block, and moves the best
// one's position to the front.

// Whether `a` is strictly better than `b`. A NaN is better than any number.
#if SE_FINDS_LEAST
#define SE_MAY_BEAT(a, b) (!(a >= b))
#else
#define SE_MAY_BEAT(a, b) (!(a <= b))
#endif
#define SE_BEATS(a, b) (SE_MAY_BEAT(a, b) & (b == b))

#define SE_TAKE(READ)                                                                              \
  {                                                                                                \
    SE_RESULT value;                                                                               \
    SE_COMPUTE(value, READ)                                                                        \
    if (SE_BEATS(value, best)) {                                                                   \
      best = value;                                                                                \
      offset = (u32)(i - begin);                                                                   \
    }                                                                                              \
  }

#if SE_THREADS > 1
#define SE_TAKE_RUN SE_FOR_LANES(SE_TAKE)
#else
// Most runs only need the answer, which is vectorised, that they have nothing better.
#define SE_TEST(READ)                                                                              \
  {                                                                                                \
    SE_RESULT value;                                                                               \
    SE_COMPUTE(value, READ)                                                                        \
    mayBeat |= SE_MAY_BEAT(value, best);                                                           \
  }
#define SE_TAKE_RUN                                                                                \
  int mayBeat = 0;                                                                                 \
  SE_FOR_LANES(SE_TEST)                                                                            \
  if (mayBeat)                                                                                     \
  SE_FOR_LANES(SE_TAKE)
#endif

SE_KERNEL SE_SIGNATURE {
  SE_BEGIN();
  SE_ENTER()
  // If nothing beats this, all elements equal it, and the block's first is the answer.
  SE_RESULT best = SE_NEUTRAL;
  u32 offset = 0;
  SE_WALK(SE_TAKE_RUN, SE_TAKE)
  SE_LEAVE();

#if SE_THREADS > 1
  SE_SHARED SE_RESULT bests[SE_THREADS];
  SE_SHARED u32 offsets[SE_THREADS];
  bests[SE_THREAD] = best;
  offsets[SE_THREAD] = offset;
#pragma unroll
  for (u32 width = SE_THREADS / 4; width > 0; width /= 4) {
    SE_BARRIER();
    if (SE_THREAD < width) {
#pragma unroll
      for (u32 k = 1; k < 4; ++k) {
        const SE_RESULT other = bests[SE_THREAD + k * width];
        const u32 otherOffset = offsets[SE_THREAD + k * width];
        if (otherOffset < offset ? !SE_BEATS(best, other) : SE_BEATS(other, best)) {
          best = other;
          offset = otherOffset;
        }
      }
      bests[SE_THREAD] = best;
      offsets[SE_THREAD] = offset;
    }
  }
#endif
  if (SE_THREAD == 0) {
    output[SE_BLOCK] = best;
    SE_POSITIONS[SE_BLOCK] = SE_IS_SECOND_PASS ? SE_POSITIONS[offset] : begin + offset;
  }
}
