// host_debugged THREADS OPTIONS: runs Overrun.cu over 10 elements, for a debugger or ASan to watch.
#include <streamexecutor/StreamExecutor.h>

#include <cstdlib>

namespace se = streamexecutor;

int main(int argc, char **argv) {
  if (argc != 3)
    return EXIT_FAILURE;
  const se::Device device = se::getOrDie(se::PlatformManager::getDevice("host"));
  se::Source source = se::getOrDie(se::Source::fromFile(SE_KERNELS "/Overrun.cu"));
  const se::Module module = se::getOrDie(device.compile(source.addOption("host", argv[2])));
  const auto kernel =
      se::getOrDie(module.getKernel<se::Kernel<se::GlobalDeviceMemory<int>>>("overrun"));
  auto memory = se::getOrDie(device.allocateDeviceMemory<int>(10));
  se::Stream stream = se::getOrDie(device.createStream());
  se::dieIfError(stream.thenLaunch(std::atoi(argv[1]), 1, kernel, memory).blockHostUntilDone());
}
