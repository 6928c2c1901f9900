// A CUDA program that keeps its own stream, memory and <<<>>> launches, and adds thenLaunch to
// them.
#include <streamexecutor/StreamExecutor.h>
#include <streamexecutor/interop/CUDA.h>

#include <cstdio>
#include <vector>

namespace se = streamexecutor;
using Twice = se::Kernel<se::GlobalDeviceMemory<int>>;

__global__ void addIndex(int *values) { values[threadIdx.x] += threadIdx.x; }

int main() {
  constexpr int n = 256;
  const se::Device device = getOrDie(se::PlatformManager::getDefaultDevice());
  const se::Source source =
      se::Source::cuda("__global__ void twice(int *v) { v[threadIdx.x] *= 2; }");
  const Twice twice = getOrDie(getOrDie(device.compile(source)).getKernel<Twice>("twice"));

  cudaStream_t native = nullptr;
  int *pointer = nullptr;
  if (cudaSetDevice(getOrDie(se::interop::cuda::getOrdinal(device))) || cudaStreamCreate(&native) ||
      cudaMalloc(&pointer, n * sizeof(int)))
    return 1;

  std::vector<int> result(n);
  {
    se::Stream stream = getOrDie(se::interop::cuda::wrapStream(device, native));
    const auto values = getOrDie(se::interop::wrapMemory(device, pointer, n));
    stream.thenFill(values, 1);
    addIndex<<<1, n, 0, native>>>(pointer);
    stream.thenLaunch(n, 1, twice, values);
    addIndex<<<1, n, 0, native>>>(pointer);
    dieIfError(stream.thenCopyD2H(values, result).blockHostUntilDone());
  } // The wrappers are gone, so the stream and the memory may be destroyed.
  bool right = !cudaFree(pointer) && !cudaStreamDestroy(native);

  for (int i = 0; i < n; ++i)
    right = right && result[i] == 2 * (1 + i) + i;
  std::puts(right ? "both kinds of launch ran in order" : "WRONG RESULT");
  return right ? 0 : 1;
}
