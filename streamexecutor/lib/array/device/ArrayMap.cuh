// Stores each element. The output is apart from an operand, or the very same elements.

SE_KERNEL SE_SIGNATURE {
  SE_BEGIN();
#if SE_THREADS > 1
  const size_t misalignment =
      (size_t)output % sizeof(SE_PASTE(SE_RESULT, _pack)) SE_FOR_ARRAYS(SE_OR_MISALIGNMENT);
  if (misalignment == 0 && end - begin == SE_THREADS * SE_LANES) {
    const u64 i = begin + SE_THREAD * SE_LANES;
    SE_ENTER()
    SE_FOR_ARRAYS(SE_LOAD_PACK)
    SE_PASTE(SE_RESULT, _pack) results;
#pragma unroll
    for (int lane = 0; lane < SE_LANES; ++lane)
      SE_COMPUTE(results.lanes[lane], SE_READ_LANE)
    SE_WHOLE_AT(SE_RESULT, output + i) = SE_WHOLE(results);
    return;
  }

  SE_ENTER()
  // All loads come before any store, which the compiler must assume could change them.
  SE_RESULT values[SE_LANES];
#pragma unroll
  for (int lane = 0; lane < SE_LANES; ++lane) {
    const u64 i = begin + lane * SE_THREADS + SE_THREAD;
    if (i < end)
      SE_COMPUTE(values[lane], SE_READ_ELEMENT)
  }
#pragma unroll
  for (int lane = 0; lane < SE_LANES; ++lane) {
    const u64 i = begin + lane * SE_THREADS + SE_THREAD;
    if (i < end)
      output[i] = values[lane];
  }
#else
  SE_ENTER()
  for (u64 i = begin; i < end; ++i)
    SE_COMPUTE(output[i], SE_READ_ELEMENT)
#endif
}
