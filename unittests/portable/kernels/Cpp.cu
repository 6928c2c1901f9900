// Kernels that need C++ or warps, which CUDA and the host run and OpenCL refuses.
#include <cooperative_groups.h>

namespace cg = cooperative_groups;

template <typename T> __device__ T sumWarp(T value) {
  for (int offset = warpSize / 2; offset > 0; offset /= 2)
    value += __shfl_down_sync(0xffffffff, value, offset);
  return value;
}

__global__ void reduceShuffle(const int *in, int *sum, int n) {
  static __shared__ int warps[32];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int value = sumWarp(i < n ? in[i] : 0);
  if (threadIdx.x % warpSize == 0)
    warps[threadIdx.x / warpSize] = value;
  __syncthreads();
  if (threadIdx.x >= warpSize)
    return;
  const int total = sumWarp(threadIdx.x < blockDim.x / warpSize ? warps[threadIdx.x] : 0);
  if (threadIdx.x == 0)
    atomicAdd(sum, total);
}

// Keeps the positive elements, in any order, with one atomic for each warp.
__global__ void compact(const int *in, int *out, int *count, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32;
  const bool keeps = i < n && in[i] > 0;
  const unsigned votes = __ballot_sync(~0u, keeps);
  int base = 0;
  if (lane == 0)
    base = atomicAdd(count, __popc(votes));
  base = __shfl_sync(~0u, base, 0);
  if (keeps)
    out[base + __popc(votes & ((1u << lane) - 1))] = in[i];
}

__global__ void maximumOfTiles(const int *in, int *out) {
  const cg::thread_block block = cg::this_thread_block();
  const auto tile = cg::tiled_partition<8>(block);
  const int i = blockIdx.x * block.size() + block.thread_rank();
  int value = in[i];
  for (int mask = tile.size() / 2; mask > 0; mask /= 2)
    value = max(value, tile.shfl_xor(value, mask));
  if (tile.thread_rank() == 0)
    out[i / 8] = value;
}

__global__ void countNegatives(const int *in, int *counts) {
  const int count = __syncthreads_count(in[blockIdx.x * blockDim.x + threadIdx.x] < 0);
  if (threadIdx.x == 0)
    counts[blockIdx.x] = count;
}

__global__ void reverseSome(int *x, int n) {
  __shared__ int copy[128];
  if (threadIdx.x >= n)
    return;
  copy[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  x[threadIdx.x] = copy[n - 1 - threadIdx.x];
}

namespace polynomial {

__constant__ int coefficients[3];

template <int Degree> struct Horner {
  __device__ int operator()(const int &x) const {
    int value = 0;
    for (int i = Degree; i >= 0; --i)
      value = value * x + coefficients[i];
    return value;
  }
};

template <typename Function> __global__ void apply(int *x) {
  const auto at = [&](unsigned i) -> int & { return x[i]; };
  at(threadIdx.x) = Function{}(at(threadIdx.x));
}

} // namespace polynomial
