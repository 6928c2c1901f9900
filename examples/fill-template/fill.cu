template <typename T> __global__ void fill(T *out, T even, T odd, unsigned count) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count)
    out[i] = i % 2 == 0 ? even : odd;
}
