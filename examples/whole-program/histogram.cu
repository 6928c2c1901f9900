// An ordinary CUDA program: `nvcc histogram.cu` builds it.
#include <cuda_runtime.h>

#include <iostream>
#include <vector>

template <int Bins> __global__ void histogram(const unsigned *values, int count, unsigned *totals) {
  __shared__ unsigned local[Bins];
  for (int bin = threadIdx.x; bin < Bins; bin += blockDim.x)
    local[bin] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    unsigned digit;
    asm("bfe.u32 %0, %1, 4, 8;" : "=r"(digit) : "r"(values[i]));
    atomicAdd(&local[digit % Bins], 1);
  }
  __syncthreads();
  for (int bin = threadIdx.x; bin < Bins; bin += blockDim.x)
    atomicAdd(&totals[bin], local[bin]);
}

// Only a GPU can run this one.
__global__ void sample(cudaTextureObject_t texture, unsigned *values) {
  values[threadIdx.x] = tex1Dfetch<unsigned>(texture, threadIdx.x);
}

int main() {
  constexpr int count = 1 << 16, bins = 16;
  unsigned *values = nullptr, *totals = nullptr;
  if (cudaMallocManaged(&values, count * sizeof *values) != cudaSuccess ||
      cudaMallocManaged(&totals, bins * sizeof *totals) != cudaSuccess)
    return 1;
  for (int i = 0; i < count; ++i)
    values[i] = i;
  cudaMemset(totals, 0, bins * sizeof *totals);
  histogram<bins><<<32, 128>>>(values, count, totals);
  cudaDeviceSynchronize();
  for (const unsigned total : std::vector(totals, totals + bins))
    std::cout << total << '\n';
}
