// Instantiates a kernel template at run time, and passes it two float3 by value.
#include <streamexecutor/StreamExecutor.h>

#include <cstdio>
#include <vector>

namespace se = streamexecutor;
using Fill = se::Kernel<se::GlobalDeviceMemory<se::float3>, se::float3, se::float3, unsigned>;

constexpr char text[] = R"(
  template <typename T> __global__ void fill(T *out, T even, T odd, unsigned count) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) out[i] = i % 2 == 0 ? even : odd;
  })";

int main() {
  const se::Device device = se::getOrDie(se::PlatformManager::getDefaultDevice());
  const se::Module module =
      se::getOrDie(device.compile(se::Source::cuda(text).exportKernel("fill<float3>")));
  const Fill fill = se::getOrDie(module.getKernel<Fill>("fill<float3>"));

  const unsigned count = 1001;
  const se::float3 even{1, 2, 3}, odd{4, 5, 6};
  auto memory = se::getOrDie(device.allocateDeviceMemory<se::float3>(count));
  std::vector<se::float3> result(count);
  se::Stream stream = se::getOrDie(device.createStream());
  stream.thenLaunchFor(count, fill, memory, even, odd, count).thenCopyD2H(memory, result);
  se::dieIfError(stream.blockHostUntilDone());

  bool right = true;
  for (unsigned i = 0; i < count; ++i)
    right &= result[i] == (i % 2 == 0 ? even : odd);
  std::printf("fill<float3> on %s: %s\n", device.getInfo().id.c_str(), right ? "correct" : "WRONG");
  return right ? 0 : 1;
}
