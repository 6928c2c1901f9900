#include "memory/BlockCache.h"

#include <algorithm>

namespace streamexecutor::detail {
namespace {

constexpr std::size_t smallestStep = 256;
/// Large blocks are rounded only to the drivers' own page size.
constexpr std::size_t largestStep = std::size_t{2} << 20;
/// How many blocks a search tries at each end of a list, so that it takes constant time.
constexpr int searchDepth = 64;

bool isFreeFor(const Allocation &block, const Timeline *stream) noexcept {
  return block.stamps.all(
      [&](const Stamp &stamp) { return stamp.timeline == stream || isComplete(stamp); });
}

/// The newest are likeliest to be the caller's stream's own, and the oldest to be finished.
template <typename List, typename Test> Allocation *search(const List &list, Test &&test) {
  Allocation *block = list.newest;
  for (int i = 0; block && i < searchDepth; ++i, block = block->older)
    if (test(*block))
      return block;
  block = block ? list.oldest : nullptr;
  for (int i = 0; block && i < searchDepth; ++i, block = block->newer)
    if (test(*block))
      return block;
  return nullptr;
}

} // namespace

std::size_t BlockCache::roundUp(std::size_t bytes) noexcept {
  const std::size_t step =
      std::clamp(std::bit_floor(bytes) / classesPerDoubling, smallestStep, largestStep);
  return (bytes + step - 1) & ~(step - 1);
}

std::size_t BlockCache::getClass(std::size_t bytes) noexcept {
  const std::size_t last = std::max(bytes, smallestStep) - 1;
  const auto shift = static_cast<std::size_t>(std::bit_width(last / (2 * classesPerDoubling)));
  return shift * classesPerDoubling + (last >> shift);
}

void BlockCache::add(Allocation &block) noexcept {
  List &list = lists_[getClass(block.capacity)];
  block.dropNumber = ++drops_;
  block.newer = nullptr;
  block.older = std::exchange(list.newest, &block);
  (block.older ? block.older->newer : list.oldest) = &block;
}

Allocation *BlockCache::remove(Allocation &block) noexcept {
  List &list = lists_[getClass(block.capacity)];
  (block.older ? block.older->newer : list.oldest) = block.newer;
  (block.newer ? block.newer->older : list.newest) = block.older;
  return &block;
}

Allocation *BlockCache::take(std::size_t bytes, std::size_t maxCapacity,
                             const Timeline *stream) noexcept {
  const auto suits = [&](const Allocation &block) {
    return block.capacity >= bytes && block.capacity <= maxCapacity && isFreeFor(block, stream);
  };
  for (std::size_t i = getClass(bytes), last = getClass(maxCapacity); i <= last; ++i)
    if (Allocation *block = search(lists_[i], suits))
      return remove(*block);
  return nullptr;
}

Allocation *BlockCache::takeOldestFree() noexcept {
  const auto isFree = [](const Allocation &block) { return isFreeFor(block, nullptr); };
  Allocation *best = nullptr;
  for (const List &list : lists_) {
    Allocation *block = list.oldest;
    for (int i = 0; block && !isFree(*block); ++i)
      block = i < searchDepth ? block->newer : search(list, isFree);
    if (block && (!best || block->dropNumber < best->dropNumber))
      best = block;
  }
  return best ? remove(*best) : nullptr;
}

Allocation *BlockCache::takeAllFree() noexcept {
  Allocation *taken = nullptr;
  for (const List &list : lists_) {
    for (Allocation *next = list.oldest; next;) {
      Allocation &block = *std::exchange(next, next->newer);
      if (isFreeFor(block, nullptr)) {
        remove(block)->older = taken;
        taken = &block;
      }
    }
  }
  return taken;
}

Stamp BlockCache::getNewestStamp(std::size_t bytes) const noexcept {
  Stamp pending;
  if (const Allocation *block = lists_[getClass(roundUp(bytes))].newest)
    block->stamps.forEach(
        [&](const Stamp &stamp) { pending = isComplete(stamp) ? pending : stamp; });
  return pending;
}

void BlockCache::getPending(std::size_t bytes, std::size_t maxCapacity, bool last,
                            std::pmr::vector<Stamp> &pending) const {
  const auto note = [&](const Stamp &stamp) {
    if (isComplete(stamp))
      return;
    const auto known = std::ranges::find(pending, stamp.timeline, &Stamp::timeline);
    if (known == pending.end())
      pending.push_back(stamp);
    else if ((stamp.ticket > known->ticket) == last)
      known->ticket = stamp.ticket;
  };
  const auto noteBlock = [&](const Allocation &block) {
    block.stamps.forEach(note);
    return false;
  };
  for (std::size_t i = getClass(bytes); i <= getClass(maxCapacity); ++i) {
    if (!last)
      search(lists_[i], noteBlock);
    for (const Allocation *block = lists_[i].oldest; last && block; block = block->newer)
      noteBlock(*block);
  }
}

} // namespace streamexecutor::detail
