#pragma once

#include "memory/CopyShape.h"
#include "memory/Registration.h"

#include <array>
#include <span>

namespace streamexecutor::detail {

/// A copy that has passed every check.
struct CopyPlan {
  /// Fills a new plan. `device` is that of the stream, or the one that a synchronous copy was
  /// called on.
  Error prepare(const MemoryDevice &device, const CopyRequest &request);

  bool isEmpty() const noexcept { return getBytes(copy) == 0; }
  std::span<Allocation *const> getMemory() const noexcept {
    return {memory.data(), copy.direction == SE_COPY_D2D ? 2U : 1U};
  }
  /// The device that is read, and the one that is written. The host side has none.
  MemoryDevice *getSourceDevice() const noexcept {
    return copy.direction == SE_COPY_H2D ? nullptr : memory[0]->device;
  }
  MemoryDevice *getDestinationDevice() const noexcept {
    return copy.direction == SE_COPY_D2H ? nullptr : getMemory().back()->device;
  }

  /// What it writes on a device: one entry, or none for a download.
  Writes getWrites() const noexcept { return {&write, write.memory ? 1U : 0U}; }

  SeCopy copy{};
  std::array<Allocation *, 2> memory{}; ///< The sides that are on a device, source first.
  Registration *registration = nullptr;
  Write write{}; ///< If the copy is refused, all of a destination that is device memory.
};

} // namespace streamexecutor::detail
