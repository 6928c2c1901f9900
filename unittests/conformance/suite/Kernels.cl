// The conformance suite's kernels in OpenCL C. The suite defines MAX_PARAMETER_BYTES first.

typedef struct {
  uchar bytes[3];
} Odd;

typedef struct __attribute__((aligned(16))) {
  uchar tag;
  ulong wide;
  ushort narrow;
} Padded;

typedef struct {
  ulong address;
  ulong count;
} Reference;

kernel void affine(global uint *out, global const uint *in, uint factor, uint addend, ulong count) {
  const ulong i = get_global_id(0);
  if (i < count)
    out[i] = in[i] * factor + addend;
}

kernel void locate(global uint *out) {
  const ulong row = get_global_id(2) * get_global_size(1) + get_global_id(1);
  out += 12 * (row * get_global_size(0) + get_global_id(0));
  for (uint axis = 0; axis < 3; ++axis) {
    out[axis] = get_local_id(axis);
    out[3 + axis] = get_group_id(axis);
    out[6 + axis] = get_local_size(axis);
    out[9 + axis] = get_num_groups(axis);
  }
}

kernel void lastThread(global ulong *out) {
  if (get_group_id(0) == get_num_groups(0) - 1 && get_local_id(0) == get_local_size(0) - 1)
    *out = get_global_id(0);
}

kernel void echoValues(char a, global long *out, long b, short c, Odd odd, Padded padded, float d) {
  out[0] = a;
  out[1] = b;
  out[2] = c;
  out[3] = odd.bytes[0] | odd.bytes[1] << 8 | odd.bytes[2] << 16;
  out[4] = padded.tag;
  out[5] = padded.wide;
  out[6] = padded.narrow;
  out[7] = (long)(d * 4);
}

#define ECHO_WORDS(total)                                                                          \
  typedef struct {                                                                                 \
    uint words[(total - 8) / 4];                                                                   \
  } Words##total;                                                                                  \
  kernel void echo##total(global uint *out, Words##total value) {                                  \
    for (uint i = 0; i < (total - 8) / 4; ++i)                                                     \
      out[i] = value.words[i];                                                                     \
  }
ECHO_WORDS(1024)
#if MAX_PARAMETER_BYTES >= 4096
ECHO_WORDS(4096)
#endif
#if MAX_PARAMETER_BYTES >= 32764
ECHO_WORDS(32764)
#endif

kernel void sumShared(global uint *out, local uint *scratch, uint words) {
  for (uint i = 0; i < words; ++i)
    scratch[i] = i + get_group_id(0);
  uint sum = 0;
  for (uint i = 0; i < words; ++i)
    sum += ((volatile local uint *)scratch)[i];
  out[get_group_id(0)] = sum;
}

kernel void reverseBlocks(local uint *scratch, global uint *data) {
  scratch[get_local_id(0)] = data[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[get_global_id(0)] = scratch[get_local_size(0) - 1 - get_local_id(0)];
}

kernel void gather(global uint *out, Reference from) {
  const ulong i = get_global_id(0);
  if (i < from.count)
    out[i] = ((global const uint *)from.address)[i];
}
