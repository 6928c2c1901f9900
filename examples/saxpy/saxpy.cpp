// y = a * x + y, on whichever device the machine has. Set SE_DEVICE to choose one.
#include <streamexecutor/StreamExecutor.h>

#include <cstdio>
#include <vector>

namespace se = streamexecutor;
using Saxpy =
    se::Kernel<float, se::GlobalDeviceMemory<const float>, se::GlobalDeviceMemory<float>, unsigned>;

constexpr char cuda[] = R"(
  extern "C" __global__ void saxpy(float a, const float *x, float *y, unsigned n) {
    size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
    if (i < n) y[i] = a * x[i] + y[i];
  })";

constexpr char openCL[] = R"(
  kernel void saxpy(float a, global const float *x, global float *y, uint n) {
    size_t i = get_global_id(0);
    if (i < n) y[i] = a * x[i] + y[i];
  })";

constexpr auto host = [](const se::HostThread &t, float a, const float *x, float *y, unsigned n) {
  if (const auto i = t.globalX(); i < n)
    y[i] = a * x[i] + y[i];
};

int main() {
  se::MultiKernelLoaderSpec spec;
  spec.addSource("saxpy", se::Source::cuda(cuda))
      .addOpenCLTextInMemory("saxpy", openCL)
      .addHostKernel("saxpy", host);

  const unsigned n = 1'000'000;
  const se::Device device = se::getOrDie(se::PlatformManager::getDefaultDevice());
  const Saxpy saxpy = se::getOrDie(device.createKernel<Saxpy>(spec));
  se::Stream stream = se::getOrDie(device.createStream());
  auto x = se::getOrDie(device.allocateDeviceMemory<float>(n));
  auto y = se::getOrDie(device.allocateDeviceMemory<float>(n));

  std::vector<float> result(n);
  stream.thenCopyH2D(std::vector(n, 3.0f), x)
      .thenFill(y, 1.0f)
      .thenLaunchFor(n, saxpy, 2.0f, x, y, n)
      .thenCopyD2H(y, result);
  se::dieIfError(stream.blockHostUntilDone());

  const bool right = result == std::vector(n, 7.0f);
  std::printf("saxpy on %s (%s): %s\n", device.getInfo().id.c_str(), device.getName().c_str(),
              right ? "correct" : "WRONG");
  return right ? 0 : 1;
}
