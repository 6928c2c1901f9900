/// \file
/// Host memory that a device knows. Copies read and write it in stream order, at the bus's full
/// speed where the platform can pin it. Device::registerHostMemory registers memory of yours, and
/// Device::allocateHostMemory gives new memory.
///
/// Dropping allocated memory never waits. Dropping a registration waits for the copies that use it,
/// so that your memory may then be freed. Both happen when the owner and all its slices are gone.
#pragma once

#include <streamexecutor/detail/Export.h>
#include <streamexecutor/detail/Extent.h>

#include <cstddef>
#include <memory>
#include <utility>

namespace streamexecutor {
namespace detail {
/// The part of a registration that templates see.
struct RegistrationHeader {
  void *pointer = nullptr;
};
} // namespace detail

/// Part of registered memory, whose ownership it shares. One that is out of range has no elements,
/// and is an error where it is used.
template <typename T> class RegisteredHostMemorySlice {
public:
  using ElementTy = T;

  RegisteredHostMemorySlice() noexcept = default;
  /// Whether it shares some memory, even if it has no elements or is out of range.
  explicit operator bool() const noexcept { return impl_ != nullptr; }

  /// The first element. Null if the slice is empty or out of range.
  T *getPointer() const noexcept {
    if (!impl_ || extent_.isOutOfRange())
      return nullptr;
    return static_cast<T *>(impl_->pointer) + extent_.offset;
  }
  /// Where it starts in its memory, in elements.
  std::size_t getElementOffset() const noexcept { return extent_.offset; }
  /// Zero if it is empty or out of range.
  std::size_t getElementCount() const noexcept { return impl_ ? extent_.getCount() : 0; }

  /// Without the first `drop` elements.
  RegisteredHostMemorySlice slice(std::size_t drop) const noexcept {
    return {impl_, extent_.dropFront(drop)};
  }
  /// `take` elements, after the first `drop`.
  RegisteredHostMemorySlice slice(std::size_t drop, std::size_t take) const noexcept {
    return {impl_, extent_.slice(drop, take)};
  }
  /// Without the last `count` elements.
  RegisteredHostMemorySlice drop_back(std::size_t count) const noexcept {
    return {impl_, extent_.dropBack(count)};
  }

private:
  friend struct detail::Access;
  RegisteredHostMemorySlice(std::shared_ptr<detail::RegistrationHeader> registration,
                            detail::Extent extent) noexcept
      : impl_(std::move(registration)), extent_(extent) {}

  std::shared_ptr<detail::RegistrationHeader> impl_;
  detail::Extent extent_;
};

/// The move-only owner of a registration, or of allocated host memory.
template <typename T> class RegisteredHostMemory {
public:
  using ElementTy = T;

  RegisteredHostMemory() noexcept = default;
  RegisteredHostMemory(RegisteredHostMemory &&) noexcept = default;
  RegisteredHostMemory &operator=(RegisteredHostMemory &&) noexcept = default;
  /// False if it is default-constructed or moved from. True for a registration of no elements.
  explicit operator bool() const noexcept { return impl_ != nullptr; }

  /// The first element. Wait for queued copies before you touch what they use.
  T *getPointer() const noexcept { return impl_ ? static_cast<T *>(impl_->pointer) : nullptr; }
  /// Zero for an empty or moved-from owner.
  std::size_t getElementCount() const noexcept { return impl_ ? extent_.count : 0; }
  /// All of it, as a slice that shares ownership.
  RegisteredHostMemorySlice<T> asSlice() const noexcept {
    return detail::Access::make<RegisteredHostMemorySlice<T>>(impl_, extent_);
  }

private:
  friend struct detail::Access;
  RegisteredHostMemory(std::shared_ptr<detail::RegistrationHeader> registration,
                       std::size_t count) noexcept
      : impl_(std::move(registration)), extent_{0, count} {}

  std::shared_ptr<detail::RegistrationHeader> impl_;
  detail::Extent extent_;
};

} // namespace streamexecutor
