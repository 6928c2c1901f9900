/// \file
/// Tells the library which bytes each memory argument of a launch names, which a pack does not.
#pragma once

#include <streamexecutor/PackedKernelArgumentArray.h>

namespace streamexecutor::detail {

struct BytePart {
  std::size_t begin;
  std::size_t end;
};

struct ArgumentPart {
  BytePart written;   ///< What counts as unwritten if the launch fails or is skipped.
  std::size_t length; ///< What the kernel may reach from its pointer. SIZE_MAX for all the rest.
};

/// An argument that passes a whole allocation, of which the kernel writes only some elements. It
/// borrows the allocation.
template <typename T> struct WholeMemory {
  using ElementTy = T;
  std::size_t getElementOffset() const noexcept { return extent_.offset; }

  const AllocationHeader *allocation;
  Extent extent_;
};

template <typename T> struct Packing<WholeMemory<T>> {
  static constexpr KernelArgumentType type = KernelArgumentType::GLOBAL_DEVICE_MEMORY;
  static const void *address(const WholeMemory<T> &memory) noexcept { return memory.allocation; }
  static std::size_t size(const WholeMemory<T> &) noexcept { return sizeof(void *); }
  static std::size_t offset(const WholeMemory<T> &) noexcept { return 0; }
};

template <typename A>
concept Sliced = MemoryObject<A> && requires(const A &argument) {
  argument.getElementOffset();
};

template <typename A> ArgumentPart getPart(const A &argument) noexcept {
  if constexpr (Sliced<std::remove_pointer_t<A>> && std::is_pointer_v<A>) {
    return argument ? getPart(*argument) : ArgumentPart{};
  } else if constexpr (Sliced<A>) {
    constexpr std::size_t size = sizeof(typename A::ElementTy);
    const Extent &extent = Access::extent(argument);
    const bool isWhole = std::is_same_v<A, WholeMemory<typename A::ElementTy>>;
    return {{extent.offset * size, (extent.offset + extent.getCount()) * size},
            isWhole ? SIZE_MAX : extent.getCount() * size};
  } else {
    return {{0, SIZE_MAX}, SIZE_MAX};
  }
}

/// Without a slice among the arguments there is nothing to say.
template <typename... A> struct ArgumentParts {
  explicit ArgumentParts(const A &...) noexcept {}
  const ArgumentPart *get() const noexcept { return nullptr; }
};

template <typename... A>
requires(Sliced<std::remove_pointer_t<A>> || ...) struct ArgumentParts<A...> {
  explicit ArgumentParts(const A &...arguments) noexcept : parts{getPart(arguments)...} {}
  const ArgumentPart *get() const noexcept { return parts.data(); }

  std::array<ArgumentPart, sizeof...(A)> parts;
};

} // namespace streamexecutor::detail
