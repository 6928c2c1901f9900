// All that a cold compile costs, with the checks, the cache's write and the load, against NVRTC.
#include "support/Comparison.h"

#include <streamexecutor/StreamExecutor.h>

#include <nvrtc.h>

namespace streamexecutor::bench {
namespace {

/// No two are alike, so no cache has it.
std::string makeText() {
  static int serial = 0;
  return "__global__ void step(float a, const float *x, float *y) { y[threadIdx.x] += a * "
         "x[threadIdx.x] + " +
         std::to_string(++serial) + "; }";
}

SE_COMPARISON("cuda/cache/cold", c) {
  const Expected<Device> device = PlatformManager::getDevice("cuda");
  if (!device)
    return c.skip(device.takeError().getMessage());
  const DeviceInfo &info = device->getInfo();
  const std::string target =
      "-arch=sm_" + std::to_string(info.architectureMajor * 10 + info.architectureMinor);
  bool compiled = false;
  c.ours([&] {
    using Step = Kernel<float, GlobalDeviceMemory<float>, GlobalDeviceMemory<float>>;
    const std::uint64_t before = device->getStats().compilations;
    getOrDie(getOrDie(device->compile(Source::cuda(makeText()))).getKernel<Step>("step"));
    compiled = device->getStats().compilations == before + 1;
  });
  const auto bare = [&] {
    const char *const option = target.c_str();
    nvrtcProgram program = nullptr;
    nvrtcCreateProgram(&program, makeText().c_str(), "step.cu", 0, nullptr, nullptr);
    compiled = nvrtcCompileProgram(program, 1, &option) == NVRTC_SUCCESS;
    nvrtcDestroyProgram(&program);
  };
  c.baseline("NVRTC", bare, timeAtMost(1.3));
  c.check([&] { return std::exchange(compiled, false); });
  c.run();
}

} // namespace
} // namespace streamexecutor::bench
