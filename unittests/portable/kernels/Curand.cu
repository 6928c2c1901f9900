// cuRAND's generators. Each thread leaves three integers, and a uniform and a normal number.
#include <curand_kernel.h>

template <class State> __device__ void draw(unsigned *integers, float *reals) {
  const int t = threadIdx.x;
  State state;
  curand_init(1234, t, 5 * t, &state);
  for (int i = 0; i < 3; ++i)
    integers[3 * t + i] = curand(&state);
  reals[2 * t] = curand_uniform(&state);
  reals[2 * t + 1] = curand_normal(&state);
}

__global__ void xorwow(unsigned *integers, float *reals) { draw<curandState>(integers, reals); }
__global__ void philox(unsigned *integers, float *reals) {
  draw<curandStatePhilox4_32_10_t>(integers, reals);
}
#ifndef NO_DOUBLES
__global__ void mrg32k3a(unsigned *integers, float *reals) {
  draw<curandStateMRG32k3a>(integers, reals);
}
#endif
