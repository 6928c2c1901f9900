// Our kernel makes a matrix, and cuBLAS squares it on the same stream, with no wait between them.
#include <streamexecutor/StreamExecutor.h>
#include <streamexecutor/interop/CUDA.h>

#include <cublas_v2.h>
#include <cuda_runtime_api.h>

#include <cstdio>
#include <vector>

namespace se = streamexecutor;
namespace cuda = se::interop::cuda;
using Rows = se::Kernel<se::GlobalDeviceMemory<float>, int>;

constexpr const char *source = R"(
__global__ void rows(float *a, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n * n)
    a[i] = i % n + 1;
})";

int main() {
  constexpr int n = 64;
  const se::Device device = getOrDie(se::PlatformManager::getDefaultDevice());
  se::Stream stream = getOrDie(device.createStream());
  const Rows rows =
      getOrDie(getOrDie(device.compile(se::Source::cuda(source))).getKernel<Rows>("rows"));
  const auto a = getOrDie(device.allocateDeviceMemory<float>(n * n));
  const auto product = getOrDie(device.allocateDeviceMemory<float>(n * n));

  cublasHandle_t blas = nullptr;
  if (cudaSetDevice(getOrDie(cuda::getOrdinal(device))) || cublasCreate(&blas) ||
      cublasSetStream(blas, getOrDie(cuda::getStream(stream))))
    return 1;

  stream.thenLaunchFor(n * n, rows, a, n);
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
