// Each kernel has a hand-written twin in Kernels.cl, and all take the same parameters.
#define KERNEL(name)                                                                               \
  __global__ void name(const float *__restrict__ in, float *__restrict__ out, int n)
#define TILE 16
#define BLOCK 256

KERNEL(scale) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = 2.0f * in[i] + 1.0f;
}

KERNEL(stencil) {
  int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x > 0 && y > 0 && x < n - 1 && y < n - 1) {
    int i = y * n + x;
    out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - n] + in[i + n]);
  }
}

KERNEL(transpose) {
  __shared__ float tile[TILE][TILE + 1];
  int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * TILE, top = blockIdx.y * TILE;
  tile[y][x] = in[(top + y) * n + left + x];
  __syncthreads();
  out[(left + y) * n + top + x] = tile[x][y];
}

KERNEL(square) {
  __shared__ float a[TILE][TILE], b[TILE][TILE];
  int x = threadIdx.x, y = threadIdx.y;
  int column = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int start = 0; start < n; start += TILE) {
    a[y][x] = in[row * n + start + x];
    b[y][x] = in[(start + y) * n + column];
    __syncthreads();
    for (int i = 0; i < TILE; ++i)
      sum += a[y][i] * b[i][x];
    __syncthreads();
  }
  out[row * n + column] = sum;
}

KERNEL(reduce) {
  __shared__ float partial[BLOCK];
  int t = threadIdx.x;
  partial[t] = in[blockIdx.x * blockDim.x + threadIdx.x];
  __syncthreads();
  for (int stride = BLOCK / 2; stride > 0; stride /= 2) {
    if (t < stride)
      partial[t] += partial[t + stride];
    __syncthreads();
  }
  if (t == 0)
    out[blockIdx.x] = partial[0];
}

KERNEL(nbody) {
  __shared__ float4 cached[BLOCK];
  const float4 *bodies = (const float4 *)in;
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float4 body = bodies[i];
  float3 pull = {0, 0, 0};
  for (int start = 0; start < n; start += BLOCK) {
    cached[threadIdx.x] = bodies[start + threadIdx.x];
    __syncthreads();
    for (int j = 0; j < BLOCK; ++j) {
      float4 other = cached[j];
      float3 r = make_float3(other.x - body.x, other.y - body.y, other.z - body.z);
      float inverse = rsqrtf(r.x * r.x + r.y * r.y + r.z * r.z + 0.01f);
      float factor = other.w * inverse * inverse * inverse;
      pull.x += r.x * factor;
      pull.y += r.y * factor;
      pull.z += r.z * factor;
    }
    __syncthreads();
  }
  ((float4 *)out)[i] = make_float4(pull.x, pull.y, pull.z, 0);
}
