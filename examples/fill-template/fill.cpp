// Passes two float3 by value to an instance of a kernel template, which CMakeLists.txt names.
#include "fill.kernels.h"

#include <cstdio>
#include <vector>

namespace se = streamexecutor;

int main() {
  const se::Device device = se::getOrDie(se::PlatformManager::getDefaultDevice());
  const auto k = se::getOrDie(kernels::fill::load(device));

  const unsigned count = 1001;
  const se::float3 even{1, 2, 3}, odd{4, 5, 6};
  auto memory = se::getOrDie(device.allocateDeviceMemory<se::float3>(count));
  std::vector<se::float3> result(count);
  se::Stream stream = se::getOrDie(device.createStream());
  stream.thenLaunchFor(count, k.fillVectors, memory, even, odd, count).thenCopyD2H(memory, result);
  se::dieIfError(stream.blockHostUntilDone());

  bool right = true;
  for (unsigned i = 0; i < count; ++i)
    right &= result[i] == (i % 2 == 0 ? even : odd);
  std::printf("fill<float3> on %s: %s\n", device.getInfo().id.c_str(), right ? "correct" : "WRONG");
  return right ? 0 : 1;
}
