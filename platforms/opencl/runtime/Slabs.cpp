#include "opencl/runtime/Slabs.h"

#include <algorithm>

namespace streamexecutor::opencl {

Expected<Slabs::SlabList> Slabs::makeSlab(std::size_t slotBytes) const {
  Expected<SvmStorage> storage = allocate_(slabBytes);
  if (!storage)
    return storage.takeError();
  SlabList made(1);
  Slab &slab = made.front();
  slab.storage = std::move(*storage);
  slab.slotCount = slabBytes / slotBytes;
  slab.freeSlots.reserve(slab.slotCount);
  for (std::size_t i = slab.slotCount; i-- > 0;)
    slab.freeSlots.push_back(slab.storage.get() + i * slotBytes);
  return made;
}

Expected<SvmStorage> Slabs::take(std::size_t bytes) {
  if (bytes > largestSlot)
    return allocate_(bytes);
  const std::size_t slotBytes = std::bit_ceil(std::max(bytes, smallestSlot));
  SlabList &list = lists_[std::countr_zero(slotBytes)];
  std::unique_lock lock(mutex_);
  if (list.empty() || list.front().freeSlots.empty()) {
    lock.unlock();
    Expected<SlabList> made = makeSlab(slotBytes);
    if (!made)
      return made.takeError();
    lock.lock();
    list.splice(list.begin(), *made);
  }
  const auto slab = list.begin();
  std::byte *const slot = slab->freeSlots.back();
  slab->freeSlots.pop_back();
  if (slab->freeSlots.empty())
    list.splice(list.end(), list, slab);
  lock.unlock();
  return SvmStorage(slot, [this, &list, slab](std::byte *own) { giveBack(list, slab, own); });
}

void Slabs::giveBack(SlabList &list, SlabList::iterator slab, std::byte *slot) noexcept {
  SlabList emptied; // Freed after the lock is released, since that can wait for the device.
  const std::lock_guard lock(mutex_);
  slab->freeSlots.push_back(slot);
  if (slab->freeSlots.size() == slab->slotCount)
    emptied.splice(emptied.end(), list, slab);
  else if (slab->freeSlots.size() == 1)
    list.splice(list.begin(), list, slab);
}

} // namespace streamexecutor::opencl
