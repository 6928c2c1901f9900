// A hundred kernels, update00 to update99, of six kinds. Each changes y by an amount that later
// kernels never wash out, so a launch that is lost or out of order shows in the result.
template <int number> __device__ void update(float a, const float *x, float *y, unsigned count) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  constexpr int kind = number % 6;
  if constexpr (kind == 4) {
    __shared__ float tile[256];
    tile[threadIdx.x] = i < count ? x[i] : 0;
    __syncthreads();
    if (i < count)
      y[i] += a * tile[255 - threadIdx.x];
  } else if (i < count) {
    y[i] = kind == 0   ? y[i] + a * x[i]
           : kind == 1 ? x[i] - y[i]
           : kind == 2 ? y[i] - a * x[i] * x[i]
           : kind == 3 ? y[i] + fmaxf(x[i], a + number)
                       : y[i] + sqrtf(x[i] + a);
  }
}

#define UPDATE(tens, ones)                                                                         \
  extern "C" __global__ void update##tens##ones(float a, const float *x, float *y, unsigned n) {   \
    update<10 * tens + ones>(a, x, y, n);                                                          \
  }
#define TEN_UPDATES(t)                                                                             \
  UPDATE(t, 0)                                                                                     \
  UPDATE(t, 1)                                                                                     \
  UPDATE(t, 2)                                                                                     \
  UPDATE(t, 3) UPDATE(t, 4) UPDATE(t, 5) UPDATE(t, 6) UPDATE(t, 7) UPDATE(t, 8) UPDATE(t, 9)

TEN_UPDATES(0)
TEN_UPDATES(1)
TEN_UPDATES(2)
TEN_UPDATES(3)
TEN_UPDATES(4) TEN_UPDATES(5) TEN_UPDATES(6) TEN_UPDATES(7) TEN_UPDATES(8) TEN_UPDATES(9)
