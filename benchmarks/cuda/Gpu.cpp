#include "Gpu.h"

#include "Steps.cu.h"

namespace streamexecutor::bench {
namespace {

Expected<Gpu> openGpu() {
  auto device = PlatformManager::getDevice("cuda:0");
  if (!device)
    return device.takeError();
  Gpu gpu;
  gpu.device = *device;
  dieIfError(cuda::loadDriver());
  dieIfError(cu.DevicePrimaryCtxRetain(&gpu.context, 0));
  const cuda::ContextScope scope(gpu.context);
  CUmodule module = nullptr;
  dieIfError(cu.ModuleLoadDataEx(&module, kernels::Steps_cu.data(), 0, nullptr, nullptr));
  for (const auto &[kernel, name] :
       {std::pair{&gpu.step, "step"}, {&gpu.dependentStep, "dependentStep"}}) {
    kernel->ours = getOrDie(device->createKernel<Step>(
        MultiKernelLoaderSpec().addCUDAFatbinInMemory(name, kernels::Steps_cu)));
    dieIfError(cu.ModuleGetFunction(&kernel->raw, module, name));
  }
  return gpu;
}

} // namespace

bool addOnGpu(const std::string &name, std::function<void(Comparison &, const Gpu &)> body) {
  return addComparison("cuda/" + name, [body = std::move(body)](Comparison &comparison) {
    static const Expected<Gpu> gpu = openGpu();
    if (!gpu)
      return comparison.skip(gpu.takeError().getMessage());
    const cuda::ContextScope scope(gpu->context);
    body(comparison, *gpu);
  });
}

Lane::Lane(const Gpu &gpu)
    : stream(getOrDie(gpu.device.createStream())),
      x(getOrDie(gpu.device.allocateDeviceMemory<float>(width))),
      y(getOrDie(gpu.device.allocateDeviceMemory<float>(width))),
      rawX(getOrDie(x.getDevicePointer())), rawY(getOrDie(y.getDevicePointer())) {
  dieIfError(cu.StreamCreateWithPriority(&rawStream, CU_STREAM_NON_BLOCKING, 0));
  stream.thenFill(x, 1.0f);
  clear();
}

Lane::~Lane() { dieIfError(cu.StreamDestroy(rawStream)); }

void Lane::expect(Comparison &comparison, int steps) {
  comparison.setOperations(steps);
  comparison.prepare([this] { clear(); });
  comparison.check([this, steps] { return holds(steps); });
}

void Lane::clear() { dieIfError(stream.thenFill(y, 0.0f).blockHostUntilDone()); }

bool Lane::holds(int steps) const {
  std::vector<float> values(width);
  dieIfError(stream.getDevice().synchronousCopyD2H(y, values));
  return values == std::vector(width, static_cast<float>(steps));
}

} // namespace streamexecutor::bench
