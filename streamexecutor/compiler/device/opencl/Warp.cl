// Reads what a block's threads have put in local memory: see opencl/waits/Exchange.h.

// The lanes that the last warp lacks then read as zero, in both halves of an array.
SE_INLINE void se_warp_clear_missing_lanes(local char *array, uint elementBytes, uint halfCount,
                                           ulong rank, uint count) {
  if (count % 32 != 0 && rank == 0)
    for (uint i = count * elementBytes; i < (count + 31) / 32 * 32 * elementBytes; ++i)
      array[i] = array[halfCount * elementBytes + i] = 0;
}

// The product moves the lowest bit of each byte to the top byte.
#define SE_EIGHT_VOTES(votes, i)                                                                   \
  ((uint)(((local se_ulong *)votes)[i] * 0x0102040810204080ul >> 56) << 8 * i)

// `votes` has a byte for each lane, which is 0 or 1.
SE_INLINE uint se_warp_gather_votes(local char *votes) {
  return SE_EIGHT_VOTES(votes, 0) | SE_EIGHT_VOTES(votes, 1) | SE_EIGHT_VOTES(votes, 2) |
         SE_EIGHT_VOTES(votes, 3);
}

SE_INLINE uint se_warp_find_equal(local char *words, uint word) {
  uint lanes = 0;
#pragma unroll
  for (int lane = 0; lane < 32; ++lane)
    lanes |= (uint)(((local se_uint *)words)[lane] == word) << lane;
  return lanes;
}

// `ballots` has, for each thread of the block, that of its warp.
SE_INLINE uint se_warp_count_votes(local char *ballots, uint count) {
  uint sum = 0;
  for (uint first = 0; first < count; first += 32)
    sum += popcount(((local se_uint *)ballots)[first]);
  return sum;
}
