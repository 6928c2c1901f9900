#pragma once

#include <streamexecutor/Error.h>
#include <streamexecutor/detail/Export.h>
#include <streamexecutor/detail/Extent.h>

#include <atomic>
#include <cstdint>
#include <utility>

namespace streamexecutor::detail {

/// The part of a device allocation that templates see. The handle comes first, so the library
/// finds an allocation from the handle's address in an argument pack.
struct AllocationHeader {
  void *handle = nullptr;
  std::atomic<std::uint32_t> references{1};
};

SE_API void dropReference(AllocationHeader *allocation) noexcept;
SE_API Expected<void *> getDeviceAddress(AllocationHeader *allocation, const Extent &extent,
                                         std::size_t elementBytes) noexcept;

/// Shared ownership of an allocation. The count is inside it, so that a pool hit allocates nothing.
class AllocationRef {
public:
  AllocationRef() noexcept = default;
  /// Takes over one reference.
  explicit AllocationRef(AllocationHeader *allocation) noexcept : allocation_(allocation) {}
  AllocationRef(const AllocationRef &other) noexcept : AllocationRef(share(other.allocation_)) {}
  AllocationRef(AllocationRef &&other) noexcept
      : allocation_(std::exchange(other.allocation_, nullptr)) {}
  AllocationRef &operator=(AllocationRef other) noexcept {
    std::swap(allocation_, other.allocation_);
    return *this;
  }
  ~AllocationRef() {
    if (allocation_)
      dropReference(allocation_);
  }

  /// Adds a reference.
  static AllocationRef share(AllocationHeader *allocation) noexcept {
    if (allocation)
      allocation->references.fetch_add(1, std::memory_order_relaxed);
    return AllocationRef(allocation);
  }

  AllocationHeader *get() const noexcept { return allocation_; }

private:
  AllocationHeader *allocation_ = nullptr;
};

} // namespace streamexecutor::detail
