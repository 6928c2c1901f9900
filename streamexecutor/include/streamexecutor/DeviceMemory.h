/// \file
/// Typed memory on a device. GlobalDeviceMemory owns an allocation, and a slice names part of one.
/// Either may be dropped at any time, from any thread: dropping never waits, and the block is not
/// used again until all queued work that needs it is done.
#pragma once

#include <streamexecutor/Error.h>
#include <streamexecutor/detail/AllocationRef.h>

#include <cstddef>
#include <type_traits>
#include <utility>

namespace streamexecutor {

/// Part of a device allocation, whose ownership it shares. Slicing never fails by itself: a slice
/// that is out of range has no elements, and is an error where it is used.
template <typename T> class GlobalDeviceMemorySlice {
public:
  using ElementTy = T;

  GlobalDeviceMemorySlice() noexcept = default;
  /// A slice converts to a read-only slice.
  template <typename U>
  GlobalDeviceMemorySlice(const GlobalDeviceMemorySlice<U> &other) noexcept
      requires(std::is_same_v<const U, T> && !std::is_same_v<U, T>)
      : impl_(detail::Access::impl(other)), extent_(detail::Access::extent(other)) {}
  /// Whether it shares some memory, even if it has no elements or is out of range.
  explicit operator bool() const noexcept { return impl_.get() != nullptr; }

  /// Where it starts in its allocation, in elements.
  std::size_t getElementOffset() const noexcept { return extent_.offset; }
  /// Zero if it is empty or out of range.
  std::size_t getElementCount() const noexcept { return impl_.get() ? extent_.getCount() : 0; }
  /// The size of its elements.
  std::size_t getByteCount() const noexcept { return getElementCount() * sizeof(T); }

  /// Without the first `drop` elements.
  GlobalDeviceMemorySlice slice(std::size_t drop) const noexcept {
    return {impl_, extent_.dropFront(drop)};
  }
  /// `take` elements, after the first `drop`.
  GlobalDeviceMemorySlice slice(std::size_t drop, std::size_t take) const noexcept {
    return {impl_, extent_.slice(drop, take)};
  }
  /// Without the last `count` elements.
  GlobalDeviceMemorySlice drop_back(std::size_t count) const noexcept {
    return {impl_, extent_.dropBack(count)};
  }

  /// The first element's address. See GlobalDeviceMemory::getDevicePointer.
  Expected<T *> getDevicePointer() const noexcept {
    const Expected<void *> address = detail::getDeviceAddress(impl_.get(), extent_, sizeof(T));
    if (!address)
      return address.takeError();
    return static_cast<T *>(*address);
  }

private:
  friend struct detail::Access;
  GlobalDeviceMemorySlice(detail::AllocationRef allocation, detail::Extent extent) noexcept
      : impl_(std::move(allocation)), extent_(extent) {}

  detail::AllocationRef impl_;
  detail::Extent extent_;
};

/// What every GlobalDeviceMemory has, whatever its element type.
class GlobalDeviceMemoryBase {
public:
  /// False if it is default-constructed or moved from. True for an allocation of no elements.
  explicit operator bool() const noexcept { return impl_.get() != nullptr; }
  /// The size that was asked for. Zero for an empty or moved-from owner.
  std::size_t getByteCount() const noexcept { return impl_.get() ? bytes_ : 0; }
  /// The platform's name for the memory. Null if there are no elements.
  const void *getHandle() const noexcept { return impl_.get() ? impl_.get()->handle : nullptr; }
  /// Where the handle is kept. The address stays the same when this object is moved.
  const void *const *getHandleAddress() const noexcept {
    return impl_.get() ? &impl_.get()->handle : nullptr;
  }

private:
  friend struct detail::Access;
  template <typename T> friend class GlobalDeviceMemory;
  GlobalDeviceMemoryBase() noexcept = default;
  GlobalDeviceMemoryBase(detail::AllocationRef allocation, std::size_t bytes) noexcept
      : impl_(std::move(allocation)), bytes_(bytes) {}
  GlobalDeviceMemoryBase(GlobalDeviceMemoryBase &&) noexcept = default;
  GlobalDeviceMemoryBase &operator=(GlobalDeviceMemoryBase &&) noexcept = default;
  ~GlobalDeviceMemoryBase() = default;

  detail::AllocationRef impl_;
  std::size_t bytes_ = 0;
};

/// The move-only owner of uninitialised elements on a device, aligned to at least 256 bytes.
///
/// As a Kernel's parameter it stands for the device code's `T *`. A launch counts as a read of a
/// `GlobalDeviceMemory<const T>` parameter, unless the device code declares it without `const`.
/// Where the code does not show that, as in PTX, the host's `const` is a promise not to write.
template <typename T> class GlobalDeviceMemory : public GlobalDeviceMemoryBase {
public:
  using ElementTy = T;

  GlobalDeviceMemory() noexcept = default;

  /// Zero for an empty or moved-from owner.
  std::size_t getElementCount() const noexcept { return getByteCount() / sizeof(T); }
  /// All of it, as a slice that shares ownership.
  GlobalDeviceMemorySlice<T> asSlice() const noexcept {
    return detail::Access::make<GlobalDeviceMemorySlice<T>>(impl_,
                                                            detail::Extent{0, getElementCount()});
  }

  /// The address that kernels see, to store in a struct. Unsupported on a device without addresses.
  /// It is valid for work that is queued before the memory is dropped. The library cannot see who
  /// uses it, so a synchronous copy does not wait for such work.
  Expected<T *> getDevicePointer() const noexcept { return asSlice().getDevicePointer(); }

private:
  friend struct detail::Access;
  GlobalDeviceMemory(detail::AllocationRef allocation, std::size_t count) noexcept
      : GlobalDeviceMemoryBase(std::move(allocation), count * sizeof(T)) {}
};

/// A launch argument that asks for scratch memory shared by the threads of each block.
template <typename T> class SharedDeviceMemory {
public:
  using ElementTy = T;

  SharedDeviceMemory() noexcept = default;
  /// Room for `count` uninitialised elements in each block. Nothing is allocated here, and a launch
  /// fails if its kernel cannot have that much.
  static SharedDeviceMemory makeFromElementCount(std::size_t count) noexcept {
    SharedDeviceMemory memory;
    memory.count_ = count;
    return memory;
  }

  /// For each block.
  std::size_t getElementCount() const noexcept { return count_; }
  /// SIZE_MAX, which no launch accepts, if the product overflows.
  std::size_t getByteCount() const noexcept {
    return count_ > SIZE_MAX / sizeof(T) ? SIZE_MAX : count_ * sizeof(T);
  }

private:
  std::size_t count_ = 0;
};

} // namespace streamexecutor
