#include <cuda_fp16.h>

// A warp for each row. Only the storage is narrow: the sum is a float.
__global__ void multiply(float *out, const half *matrix, const float *x, int columns) {
  float sum = 0;
  for (int column = threadIdx.x; column < columns; column += 32)
    sum += __half2float(matrix[blockIdx.x * columns + column]) * x[column];
  for (int distance = 16; distance > 0; distance /= 2)
    sum += __shfl_down_sync(0xffffffff, sum, distance);
  if (threadIdx.x == 0)
    out[blockIdx.x] = sum;
}
