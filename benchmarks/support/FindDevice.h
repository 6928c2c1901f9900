/// \file
/// Chooses the device on which a platform is timed.
#pragma once

#include <streamexecutor/Device.h>
#include <streamexecutor/PlatformManager.h>

namespace streamexecutor::bench {

/// The platform's first GPU, or else its first device.
inline Expected<Device> findDevice(const std::string &name) {
  const Expected<Platform *> platform = PlatformManager::getPlatformByName(name);
  if (!platform)
    return platform.takeError();
  for (std::size_t index = 0; index < (*platform)->getDeviceCount(); ++index) {
    if (auto device = (*platform)->getDevice(index);
        device && device->getInfo().kind == DeviceKind::GPU)
      return device;
  }
  return (*platform)->getDevice(0);
}

} // namespace streamexecutor::bench
