// Kernels as people write them, in the C subset that every platform runs.
#include <float.h>
#include <stdint.h>

#define TILE 16
const int BLOCK = 128;

extern "C" __global__ void vectorAdd(const float *__restrict__ a, const float *__restrict__ b,
                                     float *__restrict__ c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  c[i] = a[i] + b[i];
}

// c (m by n) = a (m by k) times b (k by n).
__global__ void __launch_bounds__(TILE *TILE)
    multiplyTiled(const float *a, const float *b, float *c, int m, int k, int n) {
  const int row = blockIdx.y * TILE + threadIdx.y, column = blockIdx.x * TILE + threadIdx.x;
  float sum = 0;
  for (int start = 0; start < k; start += TILE) {
    __shared__ float left[TILE][TILE], right[TILE][TILE];
    const int x = start + threadIdx.x, y = start + threadIdx.y;
    left[threadIdx.y][threadIdx.x] = row < m && x < k ? a[row * k + x] : 0.0f;
    right[threadIdx.y][threadIdx.x] = y < k && column < n ? b[y * n + column] : 0.0f;
    __syncthreads();
#pragma unroll
    for (int i = 0; i < TILE; ++i)
      sum += left[threadIdx.y][i] * right[i][threadIdx.x];
    __syncthreads();
  }
  if (row < m && column < n)
    c[row * n + column] = sum;
}

__global__ void transpose(const int *in, int *out, unsigned width, unsigned height) {
  __shared__ int tile[TILE][TILE + 1];
  unsigned x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
  if (x < width && y < height)
    tile[threadIdx.y][threadIdx.x] = in[y * width + x];
  __syncthreads();
  x = blockIdx.y * TILE + threadIdx.x;
  y = blockIdx.x * TILE + threadIdx.y;
  if (x < height && y < width)
    out[y * height + x] = tile[threadIdx.x][threadIdx.y];
}

__global__ void reduceTree(const int *in, long long *sums, size_t n) {
  extern __shared__ long long partial[];
  long long sum = 0LL;
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    sum += in[i];
  partial[threadIdx.x] = sum;
  __syncthreads();
  for (unsigned half = blockDim.x / 2; half > 0; half >>= 1) {
    if (threadIdx.x < half)
      partial[threadIdx.x] += partial[threadIdx.x + half];
    __syncthreads();
  }
  if (threadIdx.x == 0)
    sums[blockIdx.x] = partial[0];
}

// Blelloch's exclusive scan of each run of 2 * BLOCK elements.
__global__ void scan(const int *in, int *out) {
  __shared__ int tree[2 * BLOCK];
  const int t = threadIdx.x, base = blockIdx.x * 2 * BLOCK;
  tree[t] = in[base + t];
  tree[t + BLOCK] = in[base + t + BLOCK];
  int step = 1;
  for (int active = BLOCK; active > 0; active /= 2, step *= 2) {
    __syncthreads();
    if (t < active)
      tree[step * (2 * t + 2) - 1] += tree[step * (2 * t + 1) - 1];
  }
  if (t == 0)
    tree[2 * BLOCK - 1] = 0;
  for (int active = 1; active <= BLOCK; active *= 2) {
    step /= 2;
    __syncthreads();
    if (t < active) {
      int *left = &tree[step * (2 * t + 1) - 1], *right = left + step, old = *left;
      *left = *right;
      *right += old;
    }
  }
  __syncthreads();
  out[base + t] = tree[t];
  out[base + t + BLOCK] = tree[t + BLOCK];
}

__global__ void histogram(const unsigned char *bytes, unsigned int *global, int n) {
  __shared__ unsigned int local[256];
  for (int bin = threadIdx.x; bin < 256; bin += blockDim.x)
    local[bin] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    atomicAdd(&local[bytes[i]], 1);
  __syncthreads();
  for (int bin = threadIdx.x; bin < 256; bin += blockDim.x)
    atomicAdd(global + bin, local[bin]);
}

__constant__ float weights[3][3] = {{1, 2, 1}, {2, 4, 2}, {1, 2, 1}};

__device__ __forceinline__ int clamp(int x, int low, int high) { return min(max(x, low), high); }

__global__ void stencil(const float *in, float *out, int width, int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height)
    return;
  float sum = 0;
  for (int dy = -1; dy <= 1; ++dy) {
    SE_GLOBAL const float *row = in + clamp(y + dy, 0, height - 1) * width;
    for (int dx = -1; dx <= 1; ++dx)
      sum += weights[dy + 1][dx + 1] * row[clamp(x + dx, 0, width - 1)];
  }
  out[y * width + x] = sum / 16;
}

__device__ float3 attract(float4 body, float4 other, float3 pull) {
  const float3 r = make_float3(other.x - body.x, other.y - body.y, other.z - body.z);
  const float inverse = rsqrtf(r.x * r.x + r.y * r.y + r.z * r.z + 0.01f);
  const float scale = other.w * inverse * inverse * inverse;
  return make_float3(pull.x + r.x * scale, pull.y + r.y * scale, pull.z + r.z * scale);
}

extern __shared__ float4 cached[];

// The block size divides the number of bodies.
__global__ void accelerate(const float4 *bodies, float3 *pulls, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 body = bodies[i];
  float3 pull = {0, 0, 0};
  for (int start = 0; start < n; start += blockDim.x) {
    cached[threadIdx.x] = bodies[start + threadIdx.x];
    __syncthreads();
    for (unsigned j = 0; j < blockDim.x; ++j)
      pull = attract(body, cached[j], pull);
    __syncthreads();
  }
  pulls[i] = pull;
}

__device__ inline void order(uint32_t *a, uint32_t *b, bool ascending) {
  if ((*a > *b) == ascending) {
    const uint32_t first = *a;
    *a = *b;
    *b = first;
  }
}

// Sorts each run of BLOCK keys.
__global__ void sortBitonic(uint32_t *keys) {
  __shared__ uint32_t run[BLOCK];
  const unsigned t = threadIdx.x;
  keys += blockIdx.x * BLOCK;
  run[t] = keys[t];
  __syncthreads();
  for (unsigned size = 2; size <= BLOCK; size <<= 1)
    for (unsigned stride = size / 2; stride > 0; stride >>= 1) {
      if ((t ^ stride) > t)
        order(&run[t], &run[t ^ stride], (t & size) == 0);
      __syncthreads();
    }
  keys[t] = run[t];
}

__device__ float reduceBlock(volatile float *scratch, float value, bool takesMaximum) {
  scratch[threadIdx.x] = value;
  __syncthreads();
  for (unsigned stride = BLOCK / 2; stride > 0; stride /= 2) {
    if (threadIdx.x < stride) {
      const float a = scratch[threadIdx.x], b = scratch[threadIdx.x + stride];
      scratch[threadIdx.x] = takesMaximum ? fmaxf(a, b) : a + b;
    }
    __syncthreads();
  }
  const float result = scratch[0];
  __syncthreads();
  return result;
}

__global__ void dot(const float *a, const float *b, float *result, int n) {
  __shared__ float scratch[BLOCK];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float sum = reduceBlock(scratch, i < n ? a[i] * b[i] : 0.0f, false);
  if (threadIdx.x == 0)
    atomicAdd(result, sum);
}

// A block for each row. There may be more blocks than rows.
__global__ void softmax(const float *in, float *out, int rows, int length) {
  __shared__ float scratch[BLOCK];
  if (blockIdx.x >= rows)
    return;
  const float *x = in + blockIdx.x * length;
  float largest = -FLT_MAX, sum = 0;
  for (int i = threadIdx.x; i < length; i += BLOCK)
    largest = fmaxf(largest, x[i]);
  largest = reduceBlock(scratch, largest, true);
  for (int i = threadIdx.x; i < length; i += BLOCK)
    sum += __expf(x[i] - largest);
  sum = reduceBlock(scratch, sum, false);
  for (int i = threadIdx.x; i < length; i += BLOCK)
    out[blockIdx.x * length + i] = expf(x[i] - largest) / sum;
}

typedef const int *Indices;

__global__ void multiplySparse(Indices starts, Indices columns, const double values[],
                               const double *x, double *y, int rows) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row < rows) {
    double sum = 0.0;
    for (int i = starts[row]; i < starts[row + 1]; ++i)
      sum = fma(values[i], __ldg(&x[columns[i]]), sum);
    y[row] = sum;
  }
}

static __device__ double normalCdf(double x) { return 0.5 * erfc(-x / sqrt(2.0)); }

__global__ void priceCalls(const double *spots, double *prices, double strike, double rate,
                           double volatility, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  const double d = (log(spots[i] / strike) + rate + pow(volatility, 2) / 2) / volatility;
  prices[i] = spots[i] * normalCdf(d) - strike * exp(-rate) * normalCdf(d - volatility);
}

__global__ void toGray(const uchar4 *pixels, uint8_t *gray, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) {
    const uchar4 p = pixels[i];
    gray[i] = static_cast<uint8_t>((77 * p.x + 150 * p.y + 29 * p.z) >> 8);
  }
}

__device__ unsigned long long mix(unsigned long long *state) {
  unsigned long long z = (*state += 0x9e3779b97f4a7c15ULL);
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9ULL;
  z = (z ^ (z >> 27)) * 0x94d049bb133111ebULL;
  return z ^ (z >> 31);
}

// Counts the random points of a square that lie in its quarter circle.
__global__ void countHits(unsigned long long seed, int samples, int *hits) {
  unsigned long long state = seed + blockIdx.x * blockDim.x + threadIdx.x;
  int inside = 0;
  while (samples-- > 0) {
    const uint64_t bits = mix(&state), x = bits >> 40, y = bits & 0xffffff;
    inside += x * x + y * y < 1ULL << 48;
  }
  atomicAdd(hits, inside);
}
