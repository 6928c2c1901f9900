// The kernels that decode one token. Blocks have a whole number of warps.
#include <cfloat>
#include <cuda_fp16.h>

struct Sum {
  __device__ float operator()(float a, float b) const { return a + b; }
};
struct Max {
  __device__ float operator()(float a, float b) const { return fmaxf(a, b); }
};

template <typename Combine> __device__ float reduceWarp(float value, Combine combine) {
  for (int distance = 16; distance > 0; distance /= 2)
    value = combine(value, __shfl_xor_sync(0xffffffff, value, distance));
  return value;
}

template <typename Combine> __device__ float reduceBlock(float value, Combine combine) {
  __shared__ float partial[32];
  value = reduceWarp(value, combine);
  __syncthreads();
  if (threadIdx.x % 32 == 0)
    partial[threadIdx.x / 32] = value;
  __syncthreads();
  value = partial[0];
  for (unsigned warp = 1; warp < blockDim.x / 32; ++warp)
    value = combine(value, partial[warp]);
  return value;
}

// One block, with a thread for each element. So are layerNorm, storeKeyValue and add.
extern "C" __global__ void embed(float *x, const float *words, const float *places,
                                 const int *token, const int *position) {
  x[threadIdx.x] =
      words[*token * blockDim.x + threadIdx.x] + places[*position * blockDim.x + threadIdx.x];
}

extern "C" __global__ void layerNorm(float *out, const float *x, const float *gain) {
  const float value = x[threadIdx.x];
  const float centred = value - reduceBlock(value, Sum()) / blockDim.x;
  const float variance = reduceBlock(centred * centred, Sum()) / blockDim.x;
  out[threadIdx.x] = centred * rsqrtf(variance + 1e-5f) * gain[threadIdx.x];
}

extern "C" __global__ void storeKeyValue(float *keys, float *values, const float *queryKeyValue,
                                         const int *position) {
  const unsigned width = blockDim.x;
  keys[*position * width + threadIdx.x] = queryKeyValue[width + threadIdx.x];
  values[*position * width + threadIdx.x] = queryKeyValue[2 * width + threadIdx.x];
}

extern "C" __global__ void add(float *x, const float *change) {
  x[threadIdx.x] += change[threadIdx.x];
}

// A warp for each row.
template <typename Weight>
__device__ void multiplyRow(float *out, const Weight *matrix, const float *x, int columns) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  float sum = 0;
  for (int column = threadIdx.x % 32; column < columns; column += 32)
    sum += static_cast<float>(matrix[row * columns + column]) * x[column];
  sum = reduceWarp(sum, Sum());
  if (threadIdx.x % 32 == 0)
    out[row] = sum;
}

extern "C" __global__ void multiply(float *out, const float *matrix, const float *x, int columns) {
  multiplyRow(out, matrix, x, columns);
}

extern "C" __global__ void multiplyHalves(float *out, const half *matrix, const float *x,
                                          int columns) {
  multiplyRow(out, matrix, x, columns);
}

extern "C" __global__ void gelu(float *x) {
  float &value = x[blockIdx.x * blockDim.x + threadIdx.x];
  value *= 0.5f * (1 + tanhf(0.7978845f * (value + 0.044715f * value * value * value)));
}

// A warp for each earlier token (blockIdx.x) and head (blockIdx.y).
extern "C" __global__ void score(float *scores, const float *query, const float *keys,
                                 const int *position, int headWidth) {
  if (static_cast<int>(blockIdx.x) > *position)
    return;
  const int head = blockIdx.y * headWidth;
  const float *key = keys + blockIdx.x * gridDim.y * headWidth + head;
  float sum = 0;
  for (int i = threadIdx.x; i < headWidth; i += 32)
    sum += query[head + i] * key[i];
  sum = reduceWarp(sum, Sum());
  if (threadIdx.x == 0)
    scores[blockIdx.y * gridDim.x + blockIdx.x] = sum * rsqrtf(headWidth);
}

// A block for each head, with a thread for each place in the context.
extern "C" __global__ void softmax(float *scores, const int *position) {
  float &mine = scores[blockIdx.x * blockDim.x + threadIdx.x];
  const bool isSeen = static_cast<int>(threadIdx.x) <= *position;
  const float largest = reduceBlock(isSeen ? mine : -FLT_MAX, Max());
  const float weight = isSeen ? expf(mine - largest) : 0;
  mine = weight / reduceBlock(weight, Sum());
}

// A block for each head, with a thread for each of its elements.
extern "C" __global__ void attend(float *out, const float *weights, const float *values,
                                  const int *position, int context) {
  const int element = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int t = 0; t <= *position; ++t)
    sum += weights[blockIdx.x * context + t] * values[t * gridDim.x * blockDim.x + element];
  out[element] = sum;
}

// One block. Takes the likeliest word, and moves on to the next place.
extern "C" __global__ void choose(int *token, int *position, const float *logits, int words) {
  float best = -FLT_MAX;
  int bestWord = 0;
  for (int word = threadIdx.x; word < words; word += blockDim.x) {
    if (logits[word] > best) {
      best = logits[word];
      bestWord = word;
    }
  }
  const bool isBest = best == reduceBlock(best, Max());
  const float chosen = reduceBlock(isBest ? bestWord : -1, Max());
  if (threadIdx.x == 0) {
    *token = static_cast<int>(chosen);
    ++*position;
  }
}
