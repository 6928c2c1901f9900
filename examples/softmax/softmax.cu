// A softmax over each row, written as for a GPU: a block takes a row, its warps reduce with
// shuffles, and they meet in shared memory.

// Gives every thread the block's result. The block is a whole number of warps.
template <typename Combine> __device__ float reduceBlock(float value, Combine combine) {
  __shared__ float ofWarp[32];
  for (int distance = 16; distance > 0; distance /= 2)
    value = combine(value, __shfl_xor_sync(~0U, value, distance));
  if (threadIdx.x % 32 == 0)
    ofWarp[threadIdx.x / 32] = value;
  __syncthreads();
  value = ofWarp[0];
  for (int warp = 1; warp < blockDim.x / 32; ++warp)
    value = combine(value, ofWarp[warp]);
  __syncthreads();
  return value;
}

__global__ void softmax(float *matrix, int columns) {
  float *row = matrix + size_t{blockIdx.x} * columns;

  float highest = row[0];
  for (int i = threadIdx.x; i < columns; i += blockDim.x)
    highest = fmaxf(highest, row[i]);
  highest = reduceBlock(highest, [](float a, float b) { return fmaxf(a, b); });

  float sum = 0;
  for (int i = threadIdx.x; i < columns; i += blockDim.x) {
    row[i] = expf(row[i] - highest);
    sum += row[i];
  }
  sum = reduceBlock(sum, [](float a, float b) { return a + b; });

  for (int i = threadIdx.x; i < columns; i += blockDim.x)
    row[i] /= sum;
}
