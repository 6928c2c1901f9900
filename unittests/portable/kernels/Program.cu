// A whole program, as nvcc would build it.
#include <cublas_v2.h>
#include <cuda.h>
#include <cuda_runtime.h>

#include <algorithm>
#include <iostream>
#include <limits>
#include <stdexcept>
#include <vector>

#define CHECK(call)                                                                                \
  if (cudaError_t status = call)                                                                   \
  throw std::runtime_error(cudaGetErrorString(status))

static cublasHandle_t handle;
std::vector<float> results;

namespace grid {

struct Cell {
  float weight;
  cudaStream_t stream;
  int count;

  __host__ __device__ float getMass() const { return weight * count; }
  void print(std::ostream &out) const { out << getMass(); }
};

__constant__ int offsets[2] = {100, 200};
static __device__ int launches;

template <int Factor> __global__ void scale(float *x, Cell cell) {
  x[threadIdx.x] = std::min(x[threadIdx.x] * Factor + cell.getMass() + offsets[threadIdx.x % 2],
                            std::numeric_limits<float>::max());
  if (threadIdx.x == 0)
    ++launches;
}

} // namespace grid

SE_FUNCTION_TYPE(Step, float, float);
__device__ float root(float x) { return sqrtf(x) + sinf(0 * x); }

static __global__ void __launch_bounds__(64) apply(float *x, Step step) {
  extern __shared__ float stage[];
  stage[threadIdx.x] = SE_CALL(Step, step, __ldcs(x + threadIdx.x));
  __syncthreads();
  x[threadIdx.x] = stage[blockDim.x - 1 - threadIdx.x];
}

__global__ void askVersions(int *x) {
#if defined(__NVCC__) && __CUDACC_VER_MAJOR__ >= 12 && CUDA_VERSION >= 12000 &&                    \
    CUDART_VERSION >= 12000 && __CUDA_ARCH__ >= 700
  *x = 1;
#endif
}

__device__ int unfinished() { return notWrittenYet(); }

int main() {
  float *x = nullptr;
  CHECK(cudaMallocManaged(&x, 4 * sizeof *x));
  grid::scale<3><<<1, 4>>>(x, {});
  CHECK(cudaDeviceSynchronize());
  std::cout << static_cast<long double>(x[0]) << '\n';
}
