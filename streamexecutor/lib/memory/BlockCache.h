#pragma once

#include "memory/Allocation.h"

#include <array>
#include <bit>
#include <memory_resource>
#include <vector>

namespace streamexecutor::detail {

/// Dropped blocks, by size and then by age. It knows only what streams have already reported, calls
/// no plugin, and is not thread-safe.
class BlockCache {
public:
  /// Eight size classes for each doubling, so rounding wastes at most an eighth.
  static constexpr unsigned classesPerDoubling = 8;

  /// The capacity of a new block for `bytes`.
  static std::size_t roundUp(std::size_t bytes) noexcept;

  void add(Allocation &block) noexcept;
  /// A block of `bytes` to `maxCapacity` that no stream but `stream` still needs, or null.
  Allocation *take(std::size_t bytes, std::size_t maxCapacity, const Timeline *stream) noexcept;
  /// The free block that was dropped first, or null. It looks only at the ends of each list.
  Allocation *takeOldestFree() noexcept;
  /// Every free block, linked through `older`.
  Allocation *takeAllFree() noexcept;
  /// Gives, for each stream, the first ticket that stands between us and a block of such a size.
  /// With `last`, the ticket that frees them all.
  void getPending(std::size_t bytes, std::size_t maxCapacity, bool last,
                  std::pmr::vector<Stamp> &pending) const;
  /// A pending stamp of the block of about this size that was dropped last, or an empty one.
  Stamp getNewestStamp(std::size_t bytes) const noexcept;

private:
  struct List {
    Allocation *oldest = nullptr;
    Allocation *newest = nullptr;
  };
  static std::size_t getClass(std::size_t bytes) noexcept;
  Allocation *remove(Allocation &block) noexcept;

  std::array<List, 64 * classesPerDoubling> lists_{};
  std::uint64_t drops_ = 0;
};

} // namespace streamexecutor::detail
