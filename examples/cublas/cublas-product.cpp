// Our kernel makes a matrix, and cuBLAS squares it on the same stream, with no wait between them.
#include "matrix.kernels.h"

#include <streamexecutor/interop/CUDA.h>

#include <cublas_v2.h>
#include <cuda_runtime_api.h>

#include <cstdio>
#include <vector>

namespace se = streamexecutor;
namespace cuda = se::interop::cuda;

int main() {
  constexpr int n = 64;
  const se::Device device = getOrDie(se::PlatformManager::getDefaultDevice());
  se::Stream stream = getOrDie(device.createStream());
  const auto k = getOrDie(kernels::matrix::load(device));
  const auto a = getOrDie(device.allocateDeviceMemory<float>(n * n));
  const auto product = getOrDie(device.allocateDeviceMemory<float>(n * n));

  cublasHandle_t blas = nullptr;
  if (cudaSetDevice(getOrDie(cuda::getOrdinal(device))) || cublasCreate(&blas) ||
      cublasSetStream(blas, getOrDie(cuda::getStream(stream))))
    return 1;

  stream.thenLaunchFor(n * n, k.rows, a, n);
  const float one = 1;
  const float zero = 0;
  const float *input = getOrDie(cuda::getPointer(a));
  const cublasStatus_t status =
      cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, input, n, input, n, &zero,
                  getOrDie(cuda::getPointer(product)), n);
  std::vector<float> result(n * n);
  dieIfError(stream.thenCopyD2H(product, result).blockHostUntilDone());
  cublasDestroy(blas);

  constexpr int columnSum = n * (n + 1) / 2;
  bool right = status == CUBLAS_STATUS_SUCCESS;
  for (int i = 0; i < n * n; ++i)
    right = right && result[i] == static_cast<float>((i % n + 1) * columnSum);
  std::puts(right ? "the product is right" : "WRONG PRODUCT");
  return right ? 0 : 1;
}
