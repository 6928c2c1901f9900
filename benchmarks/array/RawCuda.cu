#include "RawCuda.h"

#include <cub/device/device_reduce.cuh>
#include <cuda.h>

#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>

namespace streamexecutor::bench {
namespace {

constexpr unsigned block = 256;
constexpr std::size_t scratchBytes = 1 << 20;

void check(int status) {
  if (status == 0)
    return;
  std::fprintf(stderr, "a baseline failed with CUDA error %d\n", status);
  std::abort();
}

unsigned getGrid(std::size_t threads) { return (threads + block - 1) / block; }

template <int p, int q>
__global__ void combination(float4 *__restrict__ c, const float4 *__restrict__ a,
                            const float4 *__restrict__ b, std::size_t count) {
  const std::size_t i = std::size_t{blockIdx.x} * block + threadIdx.x;
  if (i < count) {
    const float4 x = a[i], y = b[i];
    c[i] = {p * x.x + q * y.x, p * x.y + q * y.y, p * x.z + q * y.z, p * x.w + q * y.w};
  }
}

template <int p, int q>
void queueCombination(cudaStream_t stream, float *c, const float *a, const float *b,
                      std::size_t count, int times) {
  for (int i = 0; i < times; ++i)
    combination<p, q><<<getGrid(count / 4), block, 0, stream>>>(
        reinterpret_cast<float4 *>(c), reinterpret_cast<const float4 *>(a),
        reinterpret_cast<const float4 *>(b), count / 4);
}

__global__ void accumulation(float *c, const float *a, float k, unsigned count) {
  const unsigned i = blockIdx.x * block + threadIdx.x;
  if (i < count)
    c[i] += k * a[i];
}

} // namespace

RawCuda::RawCuda() {
  check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking));
  check(cudaMalloc(&scratch_, 256 + scratchBytes));
  check(cudaMallocHost(&pinnedSum_, sizeof(float)));
}

RawCuda::~RawCuda() {
  check(cudaFreeHost(pinnedSum_));
  check(cudaFree(scratch_));
  check(cudaStreamDestroy(stream_));
}

void RawCuda::wait() { check(cudaStreamSynchronize(stream_)); }

void RawCuda::add(float *c, const float *a, const float *b, std::size_t count, int times) {
  queueCombination<1, 1>(stream_, c, a, b, count, times);
  wait();
}

void RawCuda::combine(float *c, const float *a, const float *b, std::size_t count, int times) {
  queueCombination<2, 3>(stream_, c, a, b, count, times);
  wait();
}

void RawCuda::accumulate(float *c, const float *a, float k, unsigned count, int times) {
  static const auto launch = reinterpret_cast<decltype(&cuLaunchKernel)>(
      dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuLaunchKernel"));
  cudaFunction_t kernel = nullptr;
  check(cudaGetFuncBySymbol(&kernel, reinterpret_cast<const void *>(accumulation)));
  void *arguments[] = {&c, &a, &k, &count};
  for (int i = 0; i < times; ++i)
    check(launch(kernel, getGrid(count), 1, 1, block, 1, 1, 0, stream_, arguments, nullptr));
  wait();
}

float RawCuda::sum(const float *a, std::size_t count) {
  std::size_t bytes = scratchBytes;
  check(
      cub::DeviceReduce::Sum(scratch_ + 64, bytes, a, scratch_, static_cast<int>(count), stream_));
  check(cudaMemcpyAsync(pinnedSum_, scratch_, sizeof(float), cudaMemcpyDeviceToHost, stream_));
  wait();
  return *pinnedSum_;
}

} // namespace streamexecutor::bench
