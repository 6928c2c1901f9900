#pragma once

#include "memory/Allocation.h"

namespace streamexecutor::detail {

/// All of a device's allocations that have memory, in use or in the pool. It changes only when the
/// driver allocates or frees.
class AllocationList {
public:
  void add(Allocation &allocation) noexcept {
    const Lock lock(mutex_);
    allocation.nextOnDevice = std::exchange(first_, &allocation);
    if (allocation.nextOnDevice)
      allocation.nextOnDevice->previousOnDevice = &allocation;
  }
  void remove(const Allocation &allocation) noexcept {
    const Lock lock(mutex_);
    Allocation *const previous = allocation.previousOnDevice;
    (previous ? previous->nextOnDevice : first_) = allocation.nextOnDevice;
    if (allocation.nextOnDevice)
      allocation.nextOnDevice->previousOnDevice = previous;
  }
  template <typename Visit> void forEach(Visit visit) {
    const Lock lock(mutex_);
    for (Allocation *allocation = first_; allocation; allocation = allocation->nextOnDevice)
      visit(*allocation);
  }

private:
  Mutex mutex_;
  Allocation *first_ SE_GUARDED_BY(mutex_) = nullptr;
};

} // namespace streamexecutor::detail
