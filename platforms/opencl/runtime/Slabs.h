/// \file
/// Cuts small allocations out of larger ones, for a driver whose small ones are costly.
#pragma once

#include <streamexecutor/Error.h>

#include <array>
#include <bit>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <vector>

namespace streamexecutor::opencl {

/// Owns some SVM, and points to its first usable byte.
using SvmStorage = std::shared_ptr<std::byte>;

/// Thread-safe. It must outlive the storage that it gives.
class Slabs {
public:
  static constexpr std::size_t slabBytes = std::size_t{2} << 20;
  static constexpr std::size_t smallestSlot = 512;
  static constexpr std::size_t largestSlot = slabBytes / 2;

  explicit Slabs(std::function<Expected<SvmStorage>(std::size_t bytes)> allocate)
      : allocate_(std::move(allocate)) {}

  /// A slot of a slab, or past `largestSlot` an allocation of its own. A slab is freed with the
  /// last of its slots.
  Expected<SvmStorage> take(std::size_t bytes);

private:
  struct Slab {
    SvmStorage storage;
    std::size_t slotCount = 0;
    std::vector<std::byte *> freeSlots;
  };
  /// The slabs with slots of one size. Those that have a free slot come first.
  using SlabList = std::list<Slab>;

  Expected<SlabList> makeSlab(std::size_t slotBytes) const;
  void giveBack(SlabList &list, SlabList::iterator slab, std::byte *slot) noexcept;

  const std::function<Expected<SvmStorage>(std::size_t)> allocate_;
  std::mutex mutex_;
  std::array<SlabList, std::bit_width(largestSlot)> lists_; ///< By the slot size's logarithm.
};

} // namespace streamexecutor::opencl
