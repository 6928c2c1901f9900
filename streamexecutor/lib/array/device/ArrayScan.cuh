// Each block writes the prefix sums of its span, on top of the total of the blocks before it.

// In one step, a thread takes this many neighbouring elements.
#define SE_RUN (SE_THREADS > 1 ? 8 : 64)

SE_KERNEL SE_SIGNATURE {
  SE_BEGIN();
  SE_ENTER()
  const SE_RESULT earlierBlocks = SE_BLOCK > 0 ? SE_TOTALS[SE_BLOCK - 1] : 0;
  SE_RESULT earlierSteps = 0;
#if SE_THREADS > 1
  SE_SHARED SE_RESULT totals[SE_THREADS];
#endif

  for (u64 step = begin; step < end; step += SE_THREADS * SE_RUN) {
    const u64 first = step + SE_THREAD * SE_RUN;
    SE_RESULT sums[SE_RUN];
    SE_RESULT total = 0;
    for (int k = 0; k < SE_RUN; ++k) {
      const u64 i = first + k;
      SE_RESULT value = 0;
      if (i < end)
        SE_COMPUTE(value, SE_READ_ELEMENT)
      sums[k] = SE_INCLUSIVE ? SE_COMBINE(total, value) : total;
      total = SE_COMBINE(total, value);
    }

    SE_RESULT before = earlierSteps;
#if SE_THREADS > 1
    totals[SE_THREAD] = total;
    SE_BARRIER();
    for (u32 distance = 1; distance < SE_THREADS; distance *= 2) {
      if (SE_THREAD >= distance)
        total = SE_COMBINE(totals[SE_THREAD - distance], total);
      SE_BARRIER();
      totals[SE_THREAD] = total;
      SE_BARRIER();
    }
    if (SE_THREAD > 0)
      before = SE_COMBINE(before, totals[SE_THREAD - 1]);
    total = totals[SE_THREADS - 1];
    SE_BARRIER();
#endif
    earlierSteps = SE_COMBINE(earlierSteps, total);

    for (int k = 0; k < SE_RUN; ++k)
      if (first + k < end)
        output[first + k] = SE_COMBINE(earlierBlocks, SE_COMBINE(before, sums[k]));
  }
  SE_LEAVE();
}
