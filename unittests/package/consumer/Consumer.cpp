// Runs embedded kernels, and one that it compiles, on the default device.
#include <streamexecutor/StreamExecutor.h>

#include "scale.cl.h"
#include "scale.cu.h"

#include <cstdio>
#include <vector>

namespace se = streamexecutor;

static_assert(kernels::scale_cl.find(R"x("quotes", \ and ; and ${name}, )" and 3 × 1.)x") !=
              std::string_view::npos);
static_assert(kernels::scale_cl.ends_with("}\n"));
#if HAVE_NVCC
static_assert(kernels::scale_cu[0] == std::byte{0x50} && kernels::scale_cu[3] == std::byte{0xba},
              "a fatbin starts with its magic number");
#else
static_assert(kernels::scale_cu.empty());
#endif

int main() {
  using Scale = se::Kernel<se::GlobalDeviceMemory<int>>;
  se::MultiKernelLoaderSpec spec;
  spec.addHostKernel("scale", [](const se::HostThread &t, int *p) { p[t.globalX()] *= FACTOR; });
  spec.addOpenCLTextInMemory("scale", kernels::scale_cl);
  if (!kernels::scale_cu.empty())
    spec.addCUDAFatbinInMemory("scale", kernels::scale_cu);

  const se::Device device = se::getOrDie(se::PlatformManager::getDefaultDevice());
  const Scale scale = se::getOrDie(device.createKernel<Scale>(spec));
  const se::Module module = se::getOrDie(device.compile(se::Source::cuda(
      "__global__ void add(int *p) { p[threadIdx.x] += expf(p[threadIdx.x] % 2) + 0.1f; }")));
  const Scale add = se::getOrDie(module.getKernel<Scale>("add"));
  se::Stream stream = se::getOrDie(device.createStream());
  std::vector values{1, 2, 3, 4};
  auto memory = se::getOrDie(device.allocateDeviceMemory<int>(values.size()));
  stream.thenCopyH2D(values, memory).thenLaunch(4, 1, scale, memory);
  stream.thenLaunch(4, 1, add, memory).thenCopyD2H(memory, values);
  se::dieIfError(stream.blockHostUntilDone());

  const bool right = values == std::vector{5, 7, 11, 13};
  std::printf("consumer on %s: %s\n", device.getInfo().id.c_str(), right ? "correct" : "WRONG");
  return right ? 0 : 1;
}
