/// \file
/// A family of devices that one plugin drives, such as "cuda". PlatformManager gives them out.
#pragma once

#include <streamexecutor/Device.h>

#include <cstddef>
#include <string>

namespace streamexecutor {

/// Lives until the process ends.
class SE_API Platform {
public:
  Platform(const Platform &) = delete;
  Platform &operator=(const Platform &) = delete;

  const std::string &getName() const noexcept;
  std::size_t getDeviceCount() const noexcept;
  /// Opens the device on first use. InvalidArgument if there is no such index.
  Expected<Device> getDevice(std::size_t index) const noexcept;

protected:
  Platform() = default;
  ~Platform() = default;
};

} // namespace streamexecutor
