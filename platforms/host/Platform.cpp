/// \file
/// The platform "host": one device, which is all of the CPU's cores.
#include "host/runtime/Device.h"

#include <streamexecutor/plugin/Plugin.h>

namespace streamexecutor::host {

class Platform final : public plugin::Platform {
public:
  using DeviceType = Device;

  std::string getName() override { return "host"; }
  Expected<std::uint32_t> initialize() override { return 1U; }
  Expected<std::unique_ptr<PlatformDevice>> openDevice(std::uint32_t) override {
    return std::make_unique<Device>();
  }
};

} // namespace streamexecutor::host

SE_EXPORT_PLATFORM(streamexecutor::host::Platform)
