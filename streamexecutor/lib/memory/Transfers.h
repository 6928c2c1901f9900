#pragma once

#include "memory/StagedCopier.h"

#include <mutex>
#include <vector>

namespace streamexecutor::detail {

/// Copies that have landed when they return. They run on private streams, and wait for nothing
/// else.
class Transfers {
public:
  explicit Transfers(DeviceImpl &device) noexcept : device_(device), staged_(device) {}

  /// Within the device, or between it and any host memory.
  Error copy(const SeCopy &copy);

  /// Between two devices, or with null, the host.
  static Error copyBetween(DeviceImpl *source, DeviceImpl *destination, const SeCopy &copy);

private:
  Error copyDirectly(const SeCopy &copy);
  Error copyPageable(const SeCopy &copy);

  DeviceImpl &device_;
  StagedCopier staged_;
  std::mutex mutex_;
  std::vector<SeStream *> idleStreams_;
};

} // namespace streamexecutor::detail
