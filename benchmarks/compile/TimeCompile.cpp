// Prints the seconds from source to a ready kernel on the default device, if the kernel then works.
// se-bench-compile runs it, so that each sample is a new process. With --opencl, the source is
// OpenCL C.
#include <streamexecutor/StreamExecutor.h>

#include <chrono>
#include <cstdio>
#include <vector>

namespace se = streamexecutor;
using Saxpy = se::Kernel<float, se::GlobalDeviceMemory<float>, se::GlobalDeviceMemory<float>>;

constexpr char cuda[] = R"(
  __global__ void saxpy(float a, const float *x, float *y) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    y[i] += a * x[i];
  })";
constexpr char openCL[] = R"(
  kernel void saxpy(float a, global const float *x, global float *y) {
    y[get_global_id(0)] += a * x[get_global_id(0)];
  })";

int main(int count, char **arguments) {
  const bool isOpenCL = count > 1 && std::string_view(arguments[1]) == "--opencl";
  const se::Device device = se::getOrDie(se::PlatformManager::getDefaultDevice());
  se::Stream stream = se::getOrDie(device.createStream());
  std::vector<float> values(64, 2);
  auto x = se::getOrDie(device.allocateDeviceMemory<float>(values.size()));
  se::dieIfError(device.synchronousCopyH2D(values, x));

  const auto start = std::chrono::steady_clock::now();
  se::MultiKernelLoaderSpec spec;
  spec.addSource("saxpy", isOpenCL ? se::Source::openCL(openCL) : se::Source::cuda(cuda));
  const Saxpy saxpy = se::getOrDie(device.createKernel<Saxpy>(spec));
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;

  stream.thenLaunch(values.size(), 1, saxpy, 3, x, x).thenCopyD2H(x, values);
  se::dieIfError(stream.blockHostUntilDone());
  if (values.back() != 8)
    return 1;
  std::printf("%.9f\n", time.count());
}
