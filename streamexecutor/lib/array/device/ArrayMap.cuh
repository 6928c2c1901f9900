// Stores each element. The output is apart from an operand, or the very same elements.

#define SE_STORE(READ) SE_COMPUTE(output[i], READ)
#define SE_KEEP(READ) SE_COMPUTE(results.lanes[lane], READ)

SE_KERNEL SE_SIGNATURE {
  SE_BEGIN();
#if SE_THREADS > 1
  const u64 misalignment = (size_t)output % sizeof(SE_PASTE(SE_RESULT, _pack)) | SE_MISALIGNMENT;
  if (misalignment == 0 && end - begin == SE_THREADS * SE_LANES) {
    const u64 run = begin + SE_THREAD * SE_LANES;
    SE_ENTER()
    SE_LOAD_RUN
    SE_PASTE(SE_RESULT, _pack) results;
    SE_FOR_LANES(SE_KEEP)
    SE_WHOLE_AT(SE_RESULT, output + run) = SE_WHOLE(results);
    SE_LEAVE();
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
#elif SE_HAS_DRAWS
  SE_ENTER()
  SE_WALK(SE_FOR_LANES(SE_STORE), SE_STORE)
#else
  SE_ENTER()
#if SE_CHECKS_INDICES
#pragma unroll 4
#endif
  for (u64 i = begin; i < end; ++i)
    SE_STORE(SE_READ_ELEMENT)
#endif
  SE_LEAVE();
}
