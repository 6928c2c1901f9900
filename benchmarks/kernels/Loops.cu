// Kernels with no barrier and no warp operation.

__global__ void saxpy(float a, const float *x, float *y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    y[i] = a * x[i] + y[i];
}

__global__ void gridStride(float a, const float *x, float *y, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
    y[i] = a * x[i] + y[i];
}

__global__ void mandelbrot(int *steps, int width, int height, int limit) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (column >= width || row >= height)
    return;
  const float cx = 3.0f * column / width - 2.0f, cy = 2.0f * row / height - 1.0f;
  float x = 0, y = 0;
  int step = 0;
  while (step < limit && x * x + y * y <= 4.0f) {
    const float next = x * x - y * y + cx;
    y = 2.0f * x * y + cy;
    x = next;
    ++step;
  }
  steps[row * width + column] = step;
}

__device__ unsigned advance(unsigned state, int steps) {
  for (int step = 0; step < steps; ++step) {
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
  }
  return state;
}

// Only the first lane of each warp works.
__global__ void oneBusyLane(const unsigned *seeds, unsigned *states, int steps) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x % 32 == 0)
    states[i / 32] = advance(seeds[i / 32], steps);
}

// Launched with one thread in each block.
__global__ void oneThreadBlocks(const unsigned *seeds, unsigned *states, int steps) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  states[i] = advance(seeds[i], steps);
}

__global__ void naiveProduct(const float *a, const float *b, float *c, int n) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  if (row >= n || column >= n)
    return;
  float sum = 0;
  for (int k = 0; k < n; ++k)
    sum += a[row * n + k] * b[k * n + column];
  c[row * n + column] = sum;
}

// The edges are copied.
__global__ void stencil(const float *__restrict__ in, float *__restrict__ out, int width,
                        int height) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height)
    return;
  const int i = y * width + x;
  if (x > 0 && y > 0 && x < width - 1 && y < height - 1)
    out[i] = 0.25f * (in[i - 1] + in[i + 1] + in[i - width] + in[i + width]);
  else
    out[i] = in[i];
}

// Each thread walks its own row, so neighbouring lanes are a row apart.
__global__ void rowWalk(const float *matrix, float *sums, int rows, int columns) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  if (row >= rows)
    return;
  float sum = 0;
  for (int column = 0; column < columns; ++column)
    sum += matrix[row * columns + column];
  sums[row] = sum;
}

__global__ void gather(const float *table, const int *indices, float *out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    out[i] = table[indices[i]];
}

template <typename Vector>
__device__ void move(Vector *positions, const Vector *velocities, float time, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  Vector position = positions[i];
  const Vector velocity = velocities[i];
  position.x += time * velocity.x;
  position.y += time * velocity.y;
  position.z += time * velocity.z;
  positions[i] = position;
}

__global__ void moveFloat3(float3 *positions, const float3 *velocities, float time, int n) {
  move(positions, velocities, time, n);
}

__global__ void moveFloat4(float4 *positions, const float4 *velocities, float time, int n) {
  move(positions, velocities, time, n);
}

// Mixes each key with SplitMix64's finaliser, and gives its bucket.
__global__ void hash64(const unsigned long long *keys, unsigned *buckets,
                       unsigned long long bucketCount, size_t n) {
  const size_t i = static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  unsigned long long hash = keys[i];
  hash = (hash ^ (hash >> 30)) * 0xbf58476d1ce4e5b9ULL;
  hash = (hash ^ (hash >> 27)) * 0x94d049bb133111ebULL;
  buckets[i] = (hash ^ (hash >> 31)) % bucketCount;
}

// The normal distribution's integral, by the polynomial of Abramowitz and Stegun, 26.2.17.
__device__ float normalBelow(float d) {
  const float k = 1.0f / (1.0f + 0.2316419f * fabsf(d));
  const float polynomial =
      k * (0.31938153f +
           k * (-0.356563782f + k * (1.781477937f + k * (-1.821255978f + k * 1.330274429f))));
  const float tail = 0.39894228f * expf(-0.5f * d * d) * polynomial;
  return d > 0 ? 1.0f - tail : tail;
}

__global__ void blackScholes(const float *prices, const float *strikes, const float *years,
                             float *calls, float *puts, float rate, float volatility, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  const float price = prices[i], strike = strikes[i], time = years[i];
  const float spread = volatility * sqrtf(time);
  const float d = (logf(price / strike) + (rate + 0.5f * volatility * volatility) * time) / spread;
  const float first = normalBelow(d), second = normalBelow(d - spread);
  const float discounted = strike * expf(-rate * time);
  calls[i] = price * first - discounted * second;
  puts[i] = discounted * (1.0f - second) - price * (1.0f - first);
}
