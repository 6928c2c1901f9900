// Kernels that reduce floats across a warp or a block. Their twins are in Reductions.cl.
#include <cfloat>

constexpr int blockSize = 256;
constexpr unsigned fullMask = 0xffffffff;

struct Sum {
  __device__ float operator()(float a, float b) const { return a + b; }
};
struct Max {
  __device__ float operator()(float a, float b) const { return fmaxf(a, b); }
};

// Lane 0 gets the result.
__device__ float sumWarp(float value) {
  for (int offset = warpSize / 2; offset > 0; offset /= 2)
    value += __shfl_down_sync(fullMask, value, offset);
  return value;
}

// Every lane gets the result.
template <typename Combine> __device__ float reduceWarp(float value, Combine combine) {
#pragma unroll
  for (int offset = 16; offset > 0; offset /= 2)
    value = combine(value, __shfl_xor_sync(fullMask, value, offset));
  return value;
}

// Every thread gets the result.
template <typename Combine>
__device__ float reduceBlock(float value, float identity, Combine combine) {
  __shared__ float partial[32];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  value = reduceWarp(value, combine);
  if (lane == 0)
    partial[warp] = value;
  __syncthreads();
  value = lane < blockDim.x / 32 ? partial[lane] : identity;
  __syncthreads();
  return reduceWarp(value, combine);
}

// A sum for each block of 256 threads, with an element for each thread.
__global__ void treeReduce(const float *__restrict__ in, float *__restrict__ sums, int n) {
  __shared__ float partial[blockSize];
  const unsigned t = threadIdx.x, i = blockIdx.x * blockDim.x + threadIdx.x;
  partial[t] = i < n ? in[i] : 0.0f;
  __syncthreads();
  for (unsigned stride = blockDim.x / 2; stride > 0; stride >>= 1) {
    if (t < stride)
      partial[t] += partial[t + stride];
    __syncthreads();
  }
  if (t == 0)
    sums[blockIdx.x] = partial[0];
}

// A sum for each block, of the elements that its threads meet as they stride over the input.
__global__ void shuffleReduce(const float *__restrict__ in, float *__restrict__ sums, int n) {
  __shared__ float partial[32];
  float sum = 0;
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    sum += in[i];
  const int lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;
  sum = sumWarp(sum);
  if (lane == 0)
    partial[warp] = sum;
  __syncthreads();
  if (warp == 0) {
    sum = sumWarp(lane < blockDim.x / warpSize ? partial[lane] : 0.0f);
    if (lane == 0)
      sums[blockIdx.x] = sum;
  }
}

// A block for each row.
__global__ void softmax(const float *__restrict__ in, float *__restrict__ out, int columns) {
  in += blockIdx.x * columns;
  out += blockIdx.x * columns;
  float largest = -FLT_MAX;
  for (int i = threadIdx.x; i < columns; i += blockDim.x)
    largest = fmaxf(largest, in[i]);
  largest = reduceBlock(largest, -FLT_MAX, Max());
  float sum = 0;
  for (int i = threadIdx.x; i < columns; i += blockDim.x) {
    const float weight = expf(in[i] - largest);
    out[i] = weight;
    sum += weight;
  }
  const float scale = 1.0f / reduceBlock(sum, 0.0f, Sum());
  for (int i = threadIdx.x; i < columns; i += blockDim.x)
    out[i] *= scale;
}

// A block for each row.
__global__ void layerNorm(const float *__restrict__ in, const float *__restrict__ gain,
                          const float *__restrict__ bias, float *__restrict__ out, int columns) {
  in += blockIdx.x * columns;
  out += blockIdx.x * columns;
  float sum = 0;
  for (int i = threadIdx.x; i < columns; i += blockDim.x)
    sum += in[i];
  const float mean = reduceBlock(sum, 0.0f, Sum()) / columns;
  float squares = 0;
  for (int i = threadIdx.x; i < columns; i += blockDim.x)
    squares += (in[i] - mean) * (in[i] - mean);
  const float scale = rsqrtf(reduceBlock(squares, 0.0f, Sum()) / columns + 1e-5f);
  for (int i = threadIdx.x; i < columns; i += blockDim.x)
    out[i] = (in[i] - mean) * scale * gain[i] + bias[i];
}

// A warp for each row, in blocks that are 32 threads wide.
__global__ void matrixVector(const float *__restrict__ matrix, const float *__restrict__ x,
                             float *__restrict__ y, int rows, int columns) {
  const int row = blockIdx.x * blockDim.y + threadIdx.y, lane = threadIdx.x;
  if (row >= rows)
    return;
  float sum = 0;
  for (int column = lane; column < columns; column += 32)
    sum += matrix[row * columns + column] * x[column];
  sum = sumWarp(sum);
  if (lane == 0)
    y[row] = sum;
}
