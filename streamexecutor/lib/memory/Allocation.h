#pragma once

#include "memory/FailedWrites.h"
#include "timeline/Timeline.h"

#include <streamexecutor/detail/CopyRequest.h>
#include <streamexecutor/plugin/Abi.h>

#include <span>

namespace streamexecutor::detail {

class MemoryDevice;

/// A block of device memory. While it waits in the pool it keeps its stamps.
struct Allocation : AllocationHeader {
  explicit Allocation(MemoryDevice &owner) noexcept : device(&owner) {}
  ~Allocation();

  static Allocation *from(AllocationHeader *header) noexcept {
    return static_cast<Allocation *>(header);
  }
  static Allocation *fromHandleAddress(const void *address) noexcept {
    return from(static_cast<AllocationHeader *>(const_cast<void *>(address)));
  }
  SeMemory *getMemory() const noexcept { return static_cast<SeMemory *>(handle); }
  /// Gives it its memory, and lists it on its device.
  void setMemory(SeMemory *memory) noexcept;
  /// Where some of the user's bytes lie in the block. What is past their end is left out.
  Rows locate(ByteRun part) const noexcept {
    return Rows::of(
        {guardBytes + std::min(part.begin, bytes), guardBytes + std::min(part.end, bytes)});
  }

  MemoryDevice *const device;
  StampList stamps;
  std::size_t bytes = 0;      ///< What the user asked for.
  std::size_t capacity = 0;   ///< What the pool took from the plugin. Zero if it is not the pool's.
  std::size_t guardBytes = 0; ///< With SE_DEBUG, how far into the block the user's bytes start.
  /// Work of the previous owner that Stream::allocate did not wait for.
  Stamp readyAt;
  /// Its address is out, so any work on the device may use it without a stamp.
  std::atomic<bool> exposed{false};
  /// Its owner frees it once we let go, so the last drop must wait for the work that uses it.
  bool borrowed = false;
  std::shared_ptr<const void> foreignOwner;
  const void *ownerCode = nullptr; ///< See Release::userCode.
  FailedWrites failedWrites;

  Allocation *older = nullptr; ///< Neighbours in the pool's list for its size.
  Allocation *newer = nullptr;
  std::uint64_t dropNumber = 0;
  Allocation *previousOnDevice = nullptr; ///< Neighbours in the AllocationList.
  Allocation *nextOnDevice = nullptr;
};

/// Some bytes of an allocation that an operation writes. Offsets count from the start of its block.
struct Write {
  Allocation *memory;
  Rows rows;

  auto operator<=>(const Write &) const = default; // NOLINT(modernize-use-nullptr)
};
using Writes = std::span<const Write>;

/// The size of `count` elements. `operation` is for the error if that overflows.
Expected<std::size_t> countBytes(const MemoryDevice &device, std::string_view operation,
                                 std::size_t count, std::size_t elementBytes) noexcept;

/// Memory with no elements, and so no handle.
AllocationRef allocateEmpty(MemoryDevice &device);

/// An allocation over memory that the pool does not own, such as a module's variable. `owner` is
/// released once the allocation is dropped and the work that uses it is done. Its code lies in the
/// library of `ownerCode`.
AllocationRef adoptMemory(MemoryDevice &device, SeMemory *memory, std::size_t bytes,
                          std::shared_ptr<const void> owner, const void *ownerCode);

/// "a slice of 5 elements at offset 8, out of range of its parent's 10".
std::string describeOutOfRange(const Extent &extent);

/// Fails if device or registered memory is an empty object or a bad slice. `role` names it.
Error checkRange(const Endpoint &range, std::string_view role);
/// The allocation of a device range that passes checkRange.
Expected<Allocation *> checkDeviceRange(const Endpoint &range, std::string_view role);

/// Waits for the work on memory that goes back to its owner. A callback cannot wait for work that
/// is behind it, so that work's stream fails instead. False if the memory may still be used.
bool waitBeforeReturning(const MemoryDevice &device, const StampList &stamps, std::string_view what,
                         std::size_t bytes) noexcept;

} // namespace streamexecutor::detail
