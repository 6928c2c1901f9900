// Kernels that stage tiles of their input in shared memory. Their twins are in Tiles.cl.

constexpr int transposeTile = 32, transposeRows = 8;

// Blocks of 32 x 8 threads. The sides are multiples of 32.
__global__ void transpose(const float *__restrict__ in, float *__restrict__ out, int width,
                          int height) {
  __shared__ float tile[transposeTile][transposeTile + 1];
  int x = blockIdx.x * transposeTile + threadIdx.x;
  int y = blockIdx.y * transposeTile + threadIdx.y;
  for (int j = 0; j < transposeTile; j += transposeRows)
    tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * width + x];
  __syncthreads();
  x = blockIdx.y * transposeTile + threadIdx.x;
  y = blockIdx.x * transposeTile + threadIdx.y;
  for (int j = 0; j < transposeTile; j += transposeRows)
    out[(y + j) * height + x] = tile[threadIdx.x][threadIdx.y + j];
}

constexpr int side = 16;

// Blocks of 16 x 16 threads. n is a multiple of 16.
__global__ void tiledProduct(const float *__restrict__ a, const float *__restrict__ b,
                             float *__restrict__ c, int n) {
  __shared__ float tileA[side][side], tileB[side][side];
  const int tx = threadIdx.x, ty = threadIdx.y;
  const int column = blockIdx.x * side + tx, row = blockIdx.y * side + ty;
  float sum = 0;
  for (int start = 0; start < n; start += side) {
    tileA[ty][tx] = a[row * n + start + tx];
    tileB[ty][tx] = b[(start + ty) * n + column];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < side; ++k)
      sum += tileA[ty][k] * tileB[k][tx];
    __syncthreads();
  }
  c[row * n + column] = sum;
}

constexpr int patch = 4, span = side * patch;

// Blocks of 16 x 16 threads, each of which has 4 x 4 results. n is a multiple of 64.
__global__ void registerProduct(const float *__restrict__ a, const float *__restrict__ b,
                                float *__restrict__ c, int n) {
  __shared__ float tileA[span][side], tileB[side][span];
  const int tx = threadIdx.x, ty = threadIdx.y;
  const int column = blockIdx.x * span + tx, row = blockIdx.y * span + ty;
  float sums[patch][patch] = {};
  for (int start = 0; start < n; start += side) {
#pragma unroll
    for (int i = 0; i < patch; ++i) {
      tileA[ty + i * side][tx] = a[(row + i * side) * n + start + tx];
      tileB[ty][tx + i * side] = b[(start + ty) * n + column + i * side];
    }
    __syncthreads();
    for (int k = 0; k < side; ++k) {
      float fromA[patch], fromB[patch];
#pragma unroll
      for (int i = 0; i < patch; ++i) {
        fromA[i] = tileA[ty + i * side][k];
        fromB[i] = tileB[k][tx + i * side];
      }
#pragma unroll
      for (int i = 0; i < patch; ++i)
#pragma unroll
        for (int j = 0; j < patch; ++j)
          sums[i][j] += fromA[i] * fromB[j];
    }
    __syncthreads();
  }
#pragma unroll
  for (int i = 0; i < patch; ++i)
#pragma unroll
    for (int j = 0; j < patch; ++j)
      c[(row + i * side) * n + column + j * side] = sums[i][j];
}

constexpr int bodiesPerTile = 256;

// Blocks of 256 threads. A body's w is its mass, and n is a multiple of 256.
__global__ void nbody(const float4 *__restrict__ bodies, float4 *__restrict__ pulls, int n) {
  __shared__ float4 tile[bodiesPerTile];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 body = bodies[i];
  float3 pull = make_float3(0, 0, 0);
  for (int start = 0; start < n; start += bodiesPerTile) {
    tile[threadIdx.x] = bodies[start + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < bodiesPerTile; ++j) {
      const float4 other = tile[j];
      const float3 r = make_float3(other.x - body.x, other.y - body.y, other.z - body.z);
      const float inverse = rsqrtf(r.x * r.x + r.y * r.y + r.z * r.z + 0.01f);
      const float factor = other.w * inverse * inverse * inverse;
      pull.x += r.x * factor;
      pull.y += r.y * factor;
      pull.z += r.z * factor;
    }
    __syncthreads();
  }
  pulls[i] = make_float4(pull.x, pull.y, pull.z, 0);
}

constexpr int radius = 2, taps = 2 * radius + 1, padded = side + 2 * radius;

// Blocks of 16 x 16 threads. The filter has 5 x 5 weights, and the image is zero past its edges.
__global__ void convolve(const float *__restrict__ in, const float *__restrict__ filter,
                         float *__restrict__ out, int width, int height) {
  __shared__ float tile[padded][padded];
  const int left = blockIdx.x * side, top = blockIdx.y * side;
  for (int j = threadIdx.y; j < padded; j += side) {
    for (int i = threadIdx.x; i < padded; i += side) {
      const int x = left + i - radius, y = top + j - radius;
      tile[j][i] = x >= 0 && x < width && y >= 0 && y < height ? in[y * width + x] : 0.0f;
    }
  }
  __syncthreads();
  const int x = left + threadIdx.x, y = top + threadIdx.y;
  if (x >= width || y >= height)
    return;
  float sum = 0;
#pragma unroll
  for (int j = 0; j < taps; ++j)
#pragma unroll
    for (int i = 0; i < taps; ++i)
      sum += filter[j * taps + i] * tile[threadIdx.y + j][threadIdx.x + i];
  out[y * width + x] = sum;
}
