// A kernel that calls through a table, compiled both by nvcc and at run time.
typedef unsigned (*Transform)(unsigned);

__device__ unsigned addSeven(unsigned x) { return x + 7; }
__device__ unsigned triple(unsigned x) { return x * 3; }
__device__ unsigned mix(unsigned x) { return x ^ (x >> 5); }

__global__ void applyAll(const Transform *table, unsigned *results, unsigned rounds) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = index;
  for (unsigned round = 0; round < rounds; ++round)
    x = table[round % 3](x);
  results[index] = x;
}
