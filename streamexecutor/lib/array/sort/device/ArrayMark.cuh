// Marks the elements for which an expression is true, in the form that StepCompact.cuh describes.
// It is one of the generated kernels, so that the condition of copyIf is never stored. Only devices
// with 256 threads in a block run it.

#define SE_MARK_TILE 4096
#define SE_MOST_MARKING_BLOCKS 2048
#define SE_FLAG(READ) SE_COMPUTE(flags.bytes[(u32)(i - tile)], READ)
// Eight bytes of 0 or 1, as the bits of one.
#define SE_GATHER_FLAGS(word) (u32)((word)*0x0102040810204080UL >> 56)

SE_KERNEL SE_SIGNATURE {
  SE_BEGIN();
  SE_ENTER()
  SE_SHARED union {
    u8 bytes[SE_MARK_TILE];
    u64 words[SE_MARK_TILE / 8];
  } flags;
  SE_SHARED u32 counts[SE_THREADS];
  SE_DEVICE u32 *const marks = (SE_DEVICE u32 *)output;
  u32 count = 0;
  for (u64 tile = begin; tile < end; tile += SE_MARK_TILE) {
    if (end - tile >= SE_MARK_TILE && SE_MISALIGNMENT == 0) {
#if SE_HAS_DRAWS
#pragma unroll 1
#else
#pragma unroll
#endif
      for (int row = 0; row < SE_MARK_TILE; row += SE_THREADS * SE_LANES) {
        const u64 run = tile + row + SE_THREAD * SE_LANES;
        SE_LOAD_RUN
        SE_FOR_LANES(SE_FLAG)
      }
    } else {
#pragma unroll 4
      for (int row = 0; row < SE_MARK_TILE; row += SE_THREADS) {
        const u64 i = tile + row + SE_THREAD;
        flags.bytes[row + SE_THREAD] = 0;
        if (i < end)
          SE_FLAG(SE_READ_ELEMENT)
      }
    }
    SE_BARRIER();
    // A thread writes half of a word of marks.
    const u64 lower = flags.words[2 * SE_THREAD], upper = flags.words[2 * SE_THREAD + 1];
    if (tile + SE_THREAD / 2 * 32 < end)
      ((SE_DEVICE u16 *)(marks + SE_MOST_MARKING_BLOCKS))[tile / 16 + SE_THREAD] =
          (u16)(SE_GATHER_FLAGS(lower) | SE_GATHER_FLAGS(upper) << 8);
    count += (u32)((lower + upper) * 0x0101010101010101UL >> 56);
    SE_BARRIER();
  }
  SE_LEAVE();

  counts[SE_THREAD] = count;
#pragma unroll
  for (u32 width = SE_THREADS / 4; width > 0; width /= 4) {
    SE_BARRIER();
    if (SE_THREAD < width)
      counts[SE_THREAD] +=
          counts[SE_THREAD + width] + counts[SE_THREAD + 2 * width] + counts[SE_THREAD + 3 * width];
  }
  if (SE_THREAD == 0)
    marks[SE_BLOCK] = counts[0];
}
