#include "memory/Guards.h"
#include "support/Settings.h"

namespace streamexecutor::detail {
namespace {

constexpr std::size_t smallestBudget = std::size_t{64} << 20;
constexpr std::size_t anySize = SIZE_MAX / 2;
/// How long an allocation waits for running work to free blocks before it goes over the budget.
constexpr std::chrono::milliseconds budgetTimeout{20};

} // namespace

MemoryPool::MemoryPool(MemoryDevice &device)
    : device_(device), pooling_(getSettings().pool),
      guardBytes_(getSettings().debug ? getGuardBytes(device) : 0) {}

MemoryPool::Usage MemoryPool::getUsage() const noexcept {
  const Lock lock(lock_);
  return usage_;
}

void MemoryPool::noteInUse(Allocation &block, std::size_t bytes) noexcept {
  block.bytes = bytes;
  usage_.inUse += bytes;
  capacityInUse_ += block.capacity;
  peak_ = std::max(peak_, usage_.inUse);
}

bool MemoryPool::isOverBudget(std::size_t bytes) const noexcept {
  const std::size_t peak = std::max(peak_, usage_.inUse + bytes);
  return usage_.reserved + BlockCache::roundUp(bytes) > std::max(peak + peak / 4, smallestBudget);
}

/// Rounding may use up half of the budget's headroom. When the pool cannot grow, the other half
/// buys the right to use a block that is too large, which saves a free and an allocation.
std::size_t MemoryPool::getMaxCapacity(std::size_t bytes) const noexcept {
  const std::size_t rounded = std::max(BlockCache::roundUp(bytes), bytes + bytes / 8);
  if (!isOverBudget(bytes))
    return rounded;
  const std::size_t allowed = std::max(peak_, smallestBudget / 2) / 8;
  const std::size_t wasted = capacityInUse_ - usage_.inUse;
  return std::max(rounded, bytes + std::min(bytes, allowed - std::min(wasted, allowed)));
}

Allocation *MemoryPool::reuse(std::size_t bytes, Timeline *stream) noexcept {
  Allocation *block = nullptr;
  {
    const Lock lock(lock_);
    const std::size_t rounded = BlockCache::roundUp(bytes);
    block = cache_.take(rounded, rounded, stream);
    if (!block)
      block = cache_.take(bytes, getMaxCapacity(bytes), stream);
    if (!block)
      return nullptr;
    noteInUse(*block, bytes);
  }
  block->references.store(1, std::memory_order_relaxed);
  block->exposed.store(false, std::memory_order_relaxed);
  block->stamps.clearExcept(stream);
  const StampList::Slot *const own = stream ? block->stamps.find(stream) : nullptr;
  block->readyAt = own ? Stamp{stream, own->ticket.load(std::memory_order_relaxed)} : Stamp{};
  return block;
}

bool MemoryPool::pollBlocks(std::size_t bytes) {
  std::array<std::byte, 1024> room;
  std::pmr::monotonic_buffer_resource stack(room.data(), room.size());
  std::pmr::vector<Stamp> pending(&stack);
  {
    const Lock lock(lock_);
    cache_.getPending(bytes, bytes ? getMaxCapacity(bytes) : anySize, /*last=*/false, pending);
  }
  bool running = false;
  for (const Stamp &stamp : pending)
    running = stamp.timeline->poll(stamp.ticket) || !stamp.timeline->hasPendingTask() || running;
  return running;
}

Allocation *MemoryPool::reuseAfterPolling(std::size_t bytes, Timeline *stream) {
  pollBlocks(bytes);
  const Clock::time_point deadline = Clock::now() + budgetTimeout;
  for (Backoff backoff;;) {
    if (Allocation *block = reuse(bytes, stream))
      return block;
    if (const Lock lock(lock_); !isOverBudget(bytes))
      return nullptr;
    if (freeOldest())
      continue;
    if (currentTask.timeline || Clock::now() > deadline || !pollBlocks(0))
      return nullptr;
    backoff.pause();
  }
}

Expected<Allocation *> MemoryPool::reserve(std::size_t bytes, std::size_t capacity) {
  auto block = std::make_unique<Allocation>(device_);
  SeMemory *memory = nullptr;
  device_.holds.disposeOverdue();
  if (Error error = device_.call("allocation", device_.api.device.allocate, capacity, &memory))
    return error;
  block->handle = memory;
  block->capacity = capacity;
  block->guardBytes = guardBytes_;
  const Lock lock(lock_);
  usage_.reserved += capacity;
  noteInUse(*block, bytes);
  return block.release();
}

Expected<Allocation *> MemoryPool::reserveOrReclaim(std::size_t bytes) {
  const std::size_t exact = bytes + 2 * guardBytes_;
  const std::size_t limit = std::max(device_.info.maxAllocationBytes, exact);
  Expected<Allocation *> block =
      reserve(bytes, pooling_ ? std::min(BlockCache::roundUp(bytes), limit) : exact);
  if (block.takeError().getCode() != ErrorCode::OutOfMemory)
    return block;
  // Other streams may be waiting for the callback that is allocating.
  trim(currentTask.timeline ? WaitFor::DeviceWorkOnly : WaitFor::CallbacksToo);
  Expected<Allocation *> retried = reserve(bytes, exact);
  if (retried.takeError().getCode() != ErrorCode::OutOfMemory)
    return retried;
  return outOfMemory(bytes, retried.takeError().getMessage());
}

Expected<AllocationRef> MemoryPool::allocate(std::size_t bytes, Timeline *stream) {
  if (const std::size_t limit = std::min(device_.info.maxAllocationBytes - 1, anySize / 2) + 1;
      bytes > limit) [[unlikely]]
    return outOfMemory(bytes, fmt::format("one allocation holds at most {}", limit));
  if (pooling_) [[likely]] {
    if (Allocation *block = reuse(bytes, stream)) [[likely]]
      return AllocationRef(block);
    if (Allocation *block = reuseAfterPolling(bytes, stream))
      return AllocationRef(block);
  } else if (const Usage usage = getUsage();
             usage.reserved - usage.inUse > smallestBudget && !currentTask.timeline) {
    device_.reaper.drain(WaitFor::DeviceWorkOnly); // Drops have outrun the device.
  }
  const Expected<Allocation *> block = reserveOrReclaim(bytes);
  if (!block)
    return block.takeError();
  AllocationRef owner(*block);
  if (guardBytes_ > 0)
    if (Error error = writeGuards(**block))
      return error;
  return owner;
}

Error MemoryPool::outOfMemory(std::size_t bytes, std::string_view reason) const {
  const Usage usage = getUsage();
  const std::size_t total = device_.info.totalMemoryBytes;
  std::uint64_t available = 0;
  const auto getFree = device_.api.memory.getFreeMemory;
  if (!getFree || getFree(device_.handle, &available) != SE_OK)
    available = total - std::min(usage.reserved, total);
  return fail(ErrorCode::OutOfMemory,
              "{} is out of memory: asked for {} bytes, with {} in use and {} free of {} ({})",
              device_.id(), bytes, usage.inUse, available, total, reason);
}

void MemoryPool::giveBack(Allocation &block) noexcept {
  {
    const Lock lock(lock_);
    usage_.inUse -= block.bytes;
    capacityInUse_ -= block.capacity;
    if (pooling_) [[likely]]
      return cache_.add(block);
  }
  device_.reaper.add(&block.stamps, [this, &block] { free(&block); });
}

void MemoryPool::free(Allocation *block) noexcept {
  const std::unique_ptr<Allocation> owner(block);
  device_.holds.dispose(
      [this, memory = block->getMemory()] { device_.api.device.free(device_.handle, memory); });
  const Lock lock(lock_);
  usage_.reserved -= block->capacity;
}

bool MemoryPool::freeOldest() noexcept {
  if (device_.holds.isAnyHeld())
    return false;
  Lock lock(lock_);
  Allocation *const block = cache_.takeOldestFree();
  lock.unlock();
  if (block)
    free(block);
  return block != nullptr;
}

void MemoryPool::trim(WaitFor what) {
  device_.reaper.drain(what);
  std::pmr::vector<Stamp> pending;
  {
    const Lock lock(lock_);
    cache_.getPending(1, anySize, /*last=*/true, pending);
  }
  for (const Stamp &stamp : pending)
    waitFor(stamp, what);
  while (freeOldest()) {
  }
  const Lock lock(lock_);
  peak_ = usage_.inUse;
}

} // namespace streamexecutor::detail
