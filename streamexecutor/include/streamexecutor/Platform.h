/// \file
/// A family of devices that one plugin drives, such as "cuda". PlatformManager gives them out.
#pragma once

#include <streamexecutor/Device.h>

#include <cstddef>
#include <string>

namespace streamexecutor {

/// A plugin that has started. The library owns it, and it lives until the process ends.
class SE_API Platform {
public:
  Platform(const Platform &) = delete;
  Platform &operator=(const Platform &) = delete;

  /// In lower case, such as "cuda".
  const std::string &getName() const noexcept;
  /// How many devices it found when it started.
  std::size_t getDeviceCount() const noexcept;
  /// Opens the device on first use. InvalidArgument if there is no such index.
  Expected<Device> getDevice(std::size_t index) const noexcept;

protected:
  /// Only the library makes one.
  Platform() = default;
  ~Platform() = default;
};

} // namespace streamexecutor
