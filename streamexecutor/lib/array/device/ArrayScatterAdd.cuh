// Adds each element at the `place` that SE_COMPUTE gives, among the output's SE_PLACES.
//
// Threads would queue up for the few elements of a small output. So there a block adds up its own
// share first, in as many copies as fit, up to one for each thread of a warp.

#define SE_MOST_TOTALS 2048
#if SE_THREADS > 1
#define SE_MOST_COPIES 32
#define SE_ADD_TO_TOTAL addToShared
#else
#define SE_MOST_COPIES 1
#define SE_ADD_TO_TOTAL(total, term) *(total) = SE_COMBINE(*(total), term)
#endif

#define SE_ADD(READ)                                                                               \
  {                                                                                                \
    u64 place;                                                                                     \
    SE_RESULT value;                                                                               \
    SE_COMPUTE(value, READ)                                                                        \
    if (place < kept)                                                                              \
      SE_ADD_TO_TOTAL(&totals[(u32)place * copies + (SE_THREAD & (copies - 1))], value);           \
    else if (place != SE_NOWHERE)                                                                  \
      addToDevice(output + place, value);                                                          \
  }

SE_KERNEL SE_SIGNATURE {
  SE_SHARED SE_RESULT totals[SE_MOST_TOTALS];
  SE_BEGIN();
  const u32 kept = SE_PLACES <= SE_MOST_TOTALS ? (u32)SE_PLACES : 0;
  u32 copies = SE_MOST_COPIES;
  while (copies > 1 && kept * copies > SE_MOST_TOTALS)
    copies /= 2;
  for (u32 k = SE_THREAD; k < kept * copies; k += SE_THREADS)
    totals[k] = 0;
#if SE_THREADS > 1
  SE_BARRIER();
#endif

  SE_ENTER()
  SE_WALK(SE_FOR_LANES(SE_ADD), SE_ADD)
  SE_LEAVE();

#if SE_THREADS > 1
  SE_BARRIER();
#endif
  for (u32 place = SE_THREAD; place < kept; place += SE_THREADS) {
    SE_RESULT total = 0;
    for (u32 copy = 0; copy < copies; ++copy)
      total = SE_COMBINE(total, totals[place * copies + copy]);
    if (total != 0)
      addToDevice(output + place, total);
  }
}
