// What PTX gets from our library and libclc when there is no toolkit.
#include <cuda_fp16.h>

__global__ void compute(const float *x, const double *y, double *out) {
  int exponent = 0;
  float sine = 0, cosine = 0;
  sincosf(x[0], &sine, &cosine);
  const double results[] = {sine,
                            cosine,
                            powf(x[0], x[1]),
                            __expf(x[0]),
                            __logf(x[1]),
                            rsqrtf(x[1]),
                            fmodf(x[2], x[1]),
                            __half2float(__float2half(x[0])),
                            tgamma(y[0]),
                            frexp(y[0], &exponent),
                            static_cast<double>(exponent),
                            static_cast<double>(lround(y[0]))};
  memcpy(out, results, sizeof results);
}

__global__ void __launch_bounds__(64) useSpaces(int *out) {
  __shared__ int tile[64];
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(&tile[threadIdx.x]));
  asm volatile("st.shared.u32 [%0], %1;" ::"r"(address), "r"(threadIdx.x) : "memory");
  __threadfence_block();
  __syncthreads();
  const int *either = threadIdx.x % 2 == 0 ? tile : out;
  out[threadIdx.x] = tile[63 - threadIdx.x] + 100 * __isShared(either) + 1000 * __isGlobal(either) +
                     *static_cast<int *>(__cvta_shared_to_generic(address));
}
