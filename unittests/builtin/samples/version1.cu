// The source of the two files beside it, which use most of what the stored format has:
//
//     se-compile --embed version1.cu -o version1.kernels.cpp --block=64 --no-toolkit
#include <cassert>

__constant__ int bias = 5;

__global__ void total(const int *in, int *out, float scale) {
  extern __shared__ int ofWarp[];
  assert(scale > 0);
  int value = in[threadIdx.x];
  for (int distance = 16; distance > 0; distance /= 2)
    value += __shfl_down_sync(~0U, value, distance);
  if (threadIdx.x % 32 == 0)
    ofWarp[threadIdx.x / 32] = value;
  __syncthreads();
  if (threadIdx.x < blockDim.x / 32)
    atomicAdd(out, __float2int_rn(exp2f(scale)) * ofWarp[threadIdx.x] + bias);
}

// On the host each thread of this one has a fiber.
__global__ void swap(int *values) {
  if (int &own = values[threadIdx.x]; threadIdx.x % 2 == 0)
    own = __shfl_xor_sync(~0U, own, 1);
  else
    own = -__shfl_xor_sync(~0U, own, 1);
}
