// NVIDIA's own barriers and warp operations: see opencl/waits/Ptx.h.
#if SE_HAS_PTX

SE_INLINE uint se_ptx_count(uint vote) {
  uint count;
  __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; bar.red.popc.u32 %0, 0, p; }"
                   : "=r"(count)
                   : "r"(vote)
                   : "memory");
  return count;
}

SE_INLINE uint se_ptx_shuffle(uint mask, uint value, uint source) {
  __asm__ volatile("shfl.sync.idx.b32 %0, %0, %1, 31, %2;" : "+r"(value) : "r"(source), "r"(mask));
  return value;
}

SE_INLINE uint se_ptx_meet(uint mask) {
  __asm__ volatile("bar.warp.sync %0;" : : "r"(mask) : "memory");
  return mask;
}

SE_INLINE uint se_ptx_ballot(uint mask, uint vote) {
  uint lanes;
  __asm__ volatile("{ .reg .pred p; setp.ne.u32 p, %1, 0; vote.sync.ballot.b32 %0, p, %2; }"
                   : "=r"(lanes)
                   : "r"(vote), "r"(mask));
  return lanes;
}

SE_INLINE uint se_ptx_match(uint mask, ulong value) {
  uint lanes;
  __asm__ volatile("match.any.sync.b64 %0, %1, %2;" : "=r"(lanes) : "l"(value), "r"(mask));
  return lanes;
}

SE_INLINE uint se_ptx_active(void) {
  uint lanes;
  __asm__ volatile("activemask.b32 %0;" : "=r"(lanes));
  return lanes;
}

#endif
