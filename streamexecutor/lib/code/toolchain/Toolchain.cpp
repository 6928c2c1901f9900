#include "code/toolchain/PluginToolchain.h"

namespace streamexecutor::detail {

Toolchain::Result Toolchain::find(const DriverDevice &device, const std::string &language) {
  switch (isInCore(device, language) ? device.cudaRoute : CudaRoute::Plugin) {
  case CudaRoute::Cpu:
    return findCpuToolchain(device);
  case CudaRoute::OpenCl:
    return findOpenClToolchain(device);
  case CudaRoute::Bitcode:
    return findBitcodeToolchain(device);
  case CudaRoute::Plugin:
    break;
  }
  if (language == cudaLanguage && device.pluginHas(Capability::Compile) &&
      std::ranges::count(device.info.formats, ptxBundleFormat) != 0)
    return findPtxToolchain(device);
  return std::make_unique<PluginToolchain>(device, language);
}

} // namespace streamexecutor::detail
