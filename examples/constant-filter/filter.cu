__constant__ float weights[TAPS];
__global__ void filter(const float *in, float *out, unsigned count) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count)
    return;
  float sum = 0;
  for (int tap = 0; tap < TAPS; ++tap)
    sum += weights[tap] * in[i + tap];
  out[i] = sum;
}
