#pragma once

#include "memory/StagedCopier.h"

namespace streamexecutor::detail {

class MemoryDevice;

/// Copies that are complete when they return. They run on private streams, and wait for nothing
/// else.
class Transfers {
public:
  explicit Transfers(MemoryDevice &device) noexcept;

  /// Within the device, or between it and any host memory.
  Error copy(const SeCopy &copy);

  /// Between two devices, or with null, the host.
  static Error copyBetween(MemoryDevice *source, MemoryDevice *destination, const SeCopy &copy);

private:
  Error copyDirectly(const SeCopy &copy);
  Error copyPageable(const SeCopy &copy);

  MemoryDevice &device_;
  StagedCopier staged_;
  Mutex mutex_;
  std::vector<SeStream *> idleStreams_ SE_GUARDED_BY(mutex_);
};

} // namespace streamexecutor::detail
