// The kernels of Integers.cu, with the same launch shapes. Local memory stands in for shuffles and
// ballots.
#define SIZE 256
#define WARPS (SIZE / 32)
#define GROUP __attribute__((reqd_work_group_size(SIZE, 1, 1)))

// Two buffers take turns, so that a step needs one barrier. Intel's driver would gather for `t -
// offset`.
kernel GROUP void scan(global const int *restrict in, global int *restrict out, int n) {
  local int sums[2][SIZE];
  const int t = get_local_id(0), i = (int)get_group_id(0) * SIZE + t;
  int value = i < n ? in[i] : 0;
  for (int offset = 1, turn = 0; offset < SIZE; offset *= 2, turn ^= 1) {
    sums[turn][t] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (t >= offset)
      value += sums[turn][get_local_id(0) - offset];
  }
  if (i < n)
    out[i] = value;
}

// There are as many bins as work-items.
kernel GROUP void histogram(global const uchar *restrict in, global uint *bins, int n) {
  local uint counts[SIZE];
  const int t = get_local_id(0), step = get_global_size(0);
  counts[t] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int i = get_global_id(0); i < n; i += step)
    atomic_inc(&counts[in[i]]);
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&bins[t], counts[t]);
}

kernel GROUP void bitonicSort(global const int *restrict in, global int *restrict out) {
  local int keys[2 * SIZE];
  const int t = get_local_id(0), first = get_group_id(0) * 2 * SIZE;
  keys[t] = in[first + t];
  keys[t + SIZE] = in[first + t + SIZE];
  barrier(CLK_LOCAL_MEM_FENCE);
  for (int size = 2; size <= 2 * SIZE; size <<= 1) {
    const bool ascending = (t & (size >> 1)) == 0;
    for (int stride = size >> 1; stride > 0; stride >>= 1) {
      const int low = 2 * t - (t & (stride - 1));
      const int a = keys[low], b = keys[low + stride];
      if ((a > b) == ascending) {
        keys[low] = b;
        keys[low + stride] = a;
      }
      barrier(CLK_LOCAL_MEM_FENCE);
    }
  }
  out[first + t] = keys[t];
  out[first + t + SIZE] = keys[t + SIZE];
}

kernel GROUP void compact(global const int *restrict in, global int *restrict out,
                          global int *restrict counts, int n) {
  local uint bits[SIZE], votes[WARPS];
  const int t = get_local_id(0), i = (int)get_group_id(0) * SIZE + t, lane = t & 31, warp = t >> 5;
  const int value = i < n ? in[i] : 0;
  const int keep = value > 0;
  bits[t] = (uint)keep << lane;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (t < WARPS) {
    uint mask = 0;
    for (int bit = 0; bit < 32; ++bit)
      mask |= bits[t * 32 + bit];
    votes[t] = mask;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  int place = popcount(votes[warp] & ((1u << lane) - 1));
  for (int earlier = 0; earlier < warp; ++earlier)
    place += popcount(votes[earlier]);
  if (keep)
    out[i - t + place] = value;
  if (t == SIZE - 1)
    counts[get_group_id(0)] = place + keep;
}
