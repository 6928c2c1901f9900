#include "grow.kernels.h"

#include <cstdio>
#include <vector>

namespace se = streamexecutor;

int main() {
  const se::Device device = getOrDie(se::PlatformManager::getDefaultDevice());
  const auto k = getOrDie(kernels::grow::load(device));
  se::Stream stream = getOrDie(device.createStream());
  std::vector<float> values(64, 10);
  const auto memory = getOrDie(stream.allocate<float>(values.size()));
  stream.thenCopyH2D(values, memory)
      .thenLaunch(values.size(), 1, k.growFloats, memory, Rate{1})
      .thenCopyD2H(memory, values);
  dieIfError(stream.blockHostUntilDone());
  std::printf("grew to %.2f\n", values.back());
}
