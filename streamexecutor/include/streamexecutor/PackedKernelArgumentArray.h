/// \file
/// A launch's arguments as platforms get them: parallel arrays of addresses, sizes, kinds and
/// offsets. Every entry with an address means "copy this many bytes from here", so for device
/// memory it is the address of the handle. A pack borrows its arguments, and must not outlive them.
#pragma once

#include <streamexecutor/DeviceMemory.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>

namespace streamexecutor {

/// What one entry of a pack is.
enum class KernelArgumentType : std::uint8_t { VALUE, GLOBAL_DEVICE_MEMORY, SHARED_DEVICE_MEMORY };

/// A pack of any length.
class PackedKernelArgumentArrayBase {
public:
  PackedKernelArgumentArrayBase(const PackedKernelArgumentArrayBase &) = delete;
  PackedKernelArgumentArrayBase &operator=(const PackedKernelArgumentArrayBase &) = delete;

  /// The length of each array, shared memory included.
  std::size_t getArgumentCount() const noexcept { return count_; }
  /// How many of the arguments are shared memory.
  std::size_t getSharedCount() const noexcept { return sharedCount_; }

  /// \name One argument
  /// `index` must be below getArgumentCount().
  /// @{

  /// The value's address, or that of the memory's handle. Null for shared memory.
  const void *getAddress(std::size_t index) const noexcept { return addresses_[index]; }
  /// The bytes at that address, or for shared memory a block's need.
  std::size_t getSize(std::size_t index) const noexcept { return sizes_[index]; }
  /// Whether it is a value, device memory or shared memory.
  KernelArgumentType getType(std::size_t index) const noexcept { return types_[index]; }
  /// The bytes from an allocation's start to a slice's. Zero for all else.
  std::size_t getOffset(std::size_t index) const noexcept { return offsets_[index]; }
  /// @}

  /// \name All arguments
  /// @{

  /// An array that lives as long as the pack.
  const void *const *getAddresses() const noexcept { return addresses_; }
  const std::size_t *getSizes() const noexcept { return sizes_; }
  const KernelArgumentType *getTypes() const noexcept { return types_; }
  const std::size_t *getOffsets() const noexcept { return offsets_; }
  /// @}

private:
  template <typename... Arguments> friend class PackedKernelArgumentArray;
  PackedKernelArgumentArrayBase() noexcept = default;
  ~PackedKernelArgumentArrayBase() = default;

  std::size_t count_ = 0;
  std::size_t sharedCount_ = 0;
  const void *const *addresses_ = nullptr;
  const std::size_t *sizes_ = nullptr;
  const KernelArgumentType *types_ = nullptr;
  const std::size_t *offsets_ = nullptr;
};

namespace detail {

/// How one type is packed.
template <typename T> struct Packing {
  static constexpr KernelArgumentType type = KernelArgumentType::VALUE;
  static const void *address(const T &value) noexcept {
    static_assert(std::is_trivially_copyable_v<T>, "a value argument must be trivially copyable");
    return std::addressof(value);
  }
  static std::size_t size(const T &) noexcept { return sizeof(T); } // NOLINT(*-sizeof-expression)
  static std::size_t offset(const T &) noexcept { return 0; }
};

template <std::derived_from<GlobalDeviceMemoryBase> Memory> struct Packing<Memory> {
  static constexpr KernelArgumentType type = KernelArgumentType::GLOBAL_DEVICE_MEMORY;
  static const void *address(const Memory &memory) noexcept { return memory.getHandleAddress(); }
  static std::size_t size(const Memory &) noexcept { return sizeof(void *); }
  static std::size_t offset(const Memory &) noexcept { return 0; }
};

template <typename T> struct Packing<GlobalDeviceMemorySlice<T>> {
  using Slice = GlobalDeviceMemorySlice<T>;
  static constexpr KernelArgumentType type = KernelArgumentType::GLOBAL_DEVICE_MEMORY;
  static const void *address(const Slice &slice) noexcept { return Access::impl(slice).get(); }
  static std::size_t size(const Slice &) noexcept { return sizeof(void *); }
  static std::size_t offset(const Slice &s) noexcept { return s.getElementOffset() * sizeof(T); }
};

template <typename T> struct Packing<SharedDeviceMemory<T>> {
  using Shared = SharedDeviceMemory<T>;
  static constexpr KernelArgumentType type = KernelArgumentType::SHARED_DEVICE_MEMORY;
  static const void *address(const Shared &) noexcept { return nullptr; }
  static std::size_t size(const Shared &shared) noexcept { return shared.getByteCount(); }
  static std::size_t offset(const Shared &) noexcept { return 0; }
};

template <typename T>
concept MemoryObject = std::is_class_v<T> && requires {
  sizeof(T);
} && Packing<std::remove_const_t<T>>::type != KernelArgumentType::VALUE;

/// A pointer to a memory object stands for the object, and a null one for an empty object.
template <MemoryObject T> struct Packing<T *> {
  using Object = Packing<std::remove_const_t<T>>;
  static constexpr KernelArgumentType type = Object::type;
  static const void *address(T *p) noexcept { return p ? Object::address(*p) : nullptr; }
  static std::size_t size(T *p) noexcept { return p ? Object::size(*p) : 0; }
  static std::size_t offset(T *p) noexcept { return p ? Object::offset(*p) : 0; }
};

} // namespace detail

/// A pack with room for its own arrays. See make_kernel_argument_pack.
template <typename... Arguments>
class PackedKernelArgumentArray : public PackedKernelArgumentArrayBase {
public:
  /// Borrows the arguments.
  explicit PackedKernelArgumentArray(const Arguments &...arguments) noexcept
      : addressArray_{detail::Packing<Arguments>::address(arguments)...},
        sizeArray_{detail::Packing<Arguments>::size(arguments)...},
        offsetArray_{detail::Packing<Arguments>::offset(arguments)...} {
    count_ = count;
    sharedCount_ = (std::size_t{0} + ... +
                    (detail::Packing<Arguments>::type == KernelArgumentType::SHARED_DEVICE_MEMORY));
    addresses_ = addressArray_.data();
    sizes_ = sizeArray_.data();
    types_ = typeArray.data();
    offsets_ = offsetArray_.data();
  }

private:
  static constexpr std::size_t count = sizeof...(Arguments);
  static constexpr std::array<KernelArgumentType, count> typeArray{
      detail::Packing<Arguments>::type...};

  std::array<const void *, count> addressArray_;
  std::array<std::size_t, count> sizeArray_;
  std::array<std::size_t, count> offsetArray_;
};

/// Packs values, device memory, slices and shared memory, with no check and no allocation. A
/// pointer to memory stands for the memory. Stream::thenLaunch does this for you.
template <typename... Arguments>
PackedKernelArgumentArray<Arguments...>
make_kernel_argument_pack(const Arguments &...arguments) noexcept {
  return PackedKernelArgumentArray<Arguments...>(arguments...);
}

} // namespace streamexecutor
