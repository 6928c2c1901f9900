// Kernels whose results depend on the block's shape, for the code that the host has for each.

__global__ void sumRow(const int *in, int *out) {
  __shared__ int partial[1024];
  partial[threadIdx.x] = in[blockIdx.x * blockDim.x + threadIdx.x];
  __syncthreads();
  for (unsigned reach = 1; reach < blockDim.x; reach *= 2) {
    if (threadIdx.x % (2 * reach) == 0 && threadIdx.x + reach < blockDim.x)
      partial[threadIdx.x] += partial[threadIdx.x + reach];
    __syncthreads();
  }
  if (threadIdx.x == 0)
    out[blockIdx.x] = partial[0];
}

// Each thread writes where its warp's first lane is.
__global__ void findLeader(uint3 *out) {
  const unsigned rank = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const unsigned lanes = __activemask();
  out[rank] = make_uint3(__shfl_sync(lanes, threadIdx.x, 0), __shfl_sync(lanes, threadIdx.y, 0),
                         __shfl_sync(lanes, threadIdx.z, 0));
}

__global__ void wave(float *values) { values[threadIdx.x] = sinf(values[threadIdx.x]); }
