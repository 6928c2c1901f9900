// Each block reduces its span to one value. No run of additions is long, so floats stay accurate
// with no need of doubles, and their order depends only on the count.

#if SE_THREADS > 1
#define SE_STRIP SE_TILE
#else
#define SE_STRIP 256
#endif
// A strip is this many rows, in each of which a thread takes one run.
#define SE_ROWS (SE_STRIP / (SE_THREADS * SE_COLUMNS))
#define SE_ROW_START (strip + (row * SE_THREADS + SE_THREAD) * SE_COLUMNS)
#define SE_ACCUMULATE(READ)                                                                        \
  {                                                                                                \
    SE_RESULT value;                                                                               \
    SE_COMPUTE(value, READ)                                                                        \
    columns[lane] = SE_COMBINE(columns[lane], value);                                              \
  }

SE_KERNEL SE_SIGNATURE {
  SE_BEGIN();
  SE_ENTER()
  SE_RESULT total = SE_NEUTRAL;
#if SE_ADDS && SE_RESULT_IS_FLOAT
  SE_RESULT excess = 0;
#endif
  for (u64 strip = begin; strip < end; strip += SE_STRIP) {
    SE_RESULT columns[SE_COLUMNS];
#pragma unroll
    for (int lane = 0; lane < SE_COLUMNS; ++lane)
      columns[lane] = SE_NEUTRAL;

    if (end - strip >= SE_STRIP && SE_MISALIGNMENT == 0) {
#if SE_HAS_DRAWS
#pragma unroll 1
#elif SE_THREADS > 1
#pragma unroll 8
#endif
      for (int row = 0; row < SE_ROWS; ++row) {
        const u64 run = SE_ROW_START;
        SE_LOAD_RUN
#pragma unroll
        for (int lane = 0; lane < SE_COLUMNS; ++lane) {
          const u64 i = run + lane;
          SE_ACCUMULATE(SE_READ_LANE)
        }
      }
    } else {
      for (int row = 0; row < SE_ROWS && SE_ROW_START < end; ++row) {
#if SE_THREADS > 1
#pragma unroll
#endif
        for (int lane = 0; lane < SE_COLUMNS; ++lane) {
          const u64 i = SE_ROW_START + lane;
          if (i < end)
            SE_ACCUMULATE(SE_READ_ELEMENT)
        }
      }
    }

#pragma unroll
    for (int node = 0; node < SE_COLUMNS - 1; ++node) {
      // A binary tree, in place: each pair's result goes behind those that are still to be paired.
      const int left = 2 * node % SE_COLUMNS;
      columns[node] = SE_COMBINE(columns[left], columns[left + 1]);
    }
    const SE_RESULT part = columns[SE_COLUMNS - 2];
#if SE_ADDS && SE_RESULT_IS_FLOAT
    // Kahan's summation, which is left out once the total is not finite.
    const SE_RESULT term = part - excess;
    const SE_RESULT next = total + term;
    excess = next - next == 0 ? (next - total) - term : 0;
    total = next;
#else
    total = SE_COMBINE(total, part);
#endif
  }
  SE_LEAVE();

#if SE_THREADS > 1
  SE_SHARED SE_RESULT totals[SE_THREADS];
  totals[SE_THREAD] = total;
#pragma unroll
  for (u32 width = SE_THREADS / 4; width > 0; width /= 4) {
    SE_BARRIER();
    if (SE_THREAD < width) {
      const SE_RESULT left = SE_COMBINE(total, totals[SE_THREAD + width]);
      const SE_RESULT right =
          SE_COMBINE(totals[SE_THREAD + 2 * width], totals[SE_THREAD + 3 * width]);
      totals[SE_THREAD] = total = SE_COMBINE(left, right);
    }
  }
#endif
  if (SE_THREAD == 0)
    output[SE_BLOCK] = total;
}
