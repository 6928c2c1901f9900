// Prints the seconds that one tiny launch takes to complete on the host platform. It is a process
// of its own because SE_TRACE is read once.
#include <streamexecutor/StreamExecutor.h>

#include <chrono>
#include <cstdio>

namespace se = streamexecutor;

int main() {
  constexpr int count = 20'000;
  using Increment = se::Kernel<se::GlobalDeviceMemory<int>>;
  se::MultiKernelLoaderSpec spec;
  spec.addHostKernel("increment", [](const se::HostThread &, int *total) { ++*total; });
  const se::Device device = se::getOrDie(se::PlatformManager::getDevice("host"));
  const Increment increment = se::getOrDie(device.createKernel<Increment>(spec));
  se::Stream stream = se::getOrDie(device.createStream());
  auto counter = se::getOrDie(device.allocateDeviceMemory<int>(1));
  se::dieIfError(stream.thenFill(counter, 0).blockHostUntilDone());

  const auto start = std::chrono::steady_clock::now();
  for (int i = 0; i < count; ++i)
    stream.thenLaunch(1, 1, increment, counter);
  se::dieIfError(stream.blockHostUntilDone());
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;

  int total = 0;
  se::dieIfError(device.synchronousCopyD2H(counter, &total, 1));
  std::printf("%g\n", elapsed.count() / count);
  return total == count ? 0 : 1;
}
