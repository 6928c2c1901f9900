// A filter whose weights are in constant memory, and change between launches.
#include "filter.kernels.h"

#include <cstdio>
#include <numeric>
#include <vector>

namespace se = streamexecutor;

int main() {
  const unsigned taps = TAPS, count = 4096;
  const se::Device device = se::getOrDie(se::PlatformManager::getDefaultDevice());
  const auto k = se::getOrDie(kernels::filter::load(device));

  std::vector<float> signal(count + taps - 1), result(count);
  for (std::size_t i = 0; i < signal.size(); ++i)
    signal[i] = static_cast<float>(i * i % 17);
  auto in = se::getOrDie(device.allocateDeviceMemory<float>(signal.size()));
  auto out = se::getOrDie(device.allocateDeviceMemory<float>(count));
  se::Stream stream = se::getOrDie(device.createStream());
  stream.thenCopyH2D(signal, in);

  bool right = true;
  for (const auto &values : {std::vector<float>{1, 4, 6, 4, 1}, {-1, -2, 0, 2, 1}}) {
    stream.thenCopyH2D(values, k.weights)
        .thenLaunchFor(count, k.filter, in, out, count)
        .thenCopyD2H(out, result);
    se::dieIfError(stream.blockHostUntilDone());
    for (unsigned i = 0; i < count; ++i)
      right &= result[i] == std::inner_product(values.begin(), values.end(), &signal[i], 0.0f);
  }
  std::printf("two filters on %s: %s\n", device.getInfo().id.c_str(), right ? "correct" : "WRONG");
  return right ? 0 : 1;
}
