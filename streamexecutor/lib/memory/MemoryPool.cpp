#include "memory/Guards.h"
#include "support/Settings.h"

namespace streamexecutor::detail {
namespace {

constexpr std::size_t smallestBudget = std::size_t{64} << 20;
constexpr std::size_t anySize = SIZE_MAX / 2;
/// How long an allocation first waits for running work to free blocks, before it goes over the
/// budget. As in Backpressure, each timeout doubles the next, and the excess that it comes after.
constexpr std::chrono::milliseconds budgetTimeout{20};
constexpr unsigned maxDoublings = 6;
/// A smaller allocation waits only for a block that it could use.
constexpr std::size_t smallBytes = std::size_t{1} << 20;
/// How long an allocation on a full device waits for held streams, which keep it from freeing.
constexpr std::chrono::seconds holdTimeout{5};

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

std::size_t MemoryPool::getBudget(std::size_t bytes) const noexcept {
  const std::size_t peak = std::max(peak_, usage_.inUse + bytes);
  return std::max(peak + peak / 4, smallestBudget);
}

std::size_t MemoryPool::getExcess(std::size_t bytes) const noexcept {
  const std::size_t reserved = usage_.reserved + BlockCache::roundUp(bytes);
  return reserved - std::min(reserved, getBudget(bytes));
}

/// Rounding may use up half of the budget's headroom. When the pool cannot grow, the other half
/// buys the right to use a block that is too large, which saves a free and an allocation.
std::size_t MemoryPool::getMaxCapacity(std::size_t bytes) const noexcept {
  const std::size_t rounded = std::max(BlockCache::roundUp(bytes), bytes + bytes / 8);
  if (getExcess(bytes) == 0)
    return rounded;
  const std::size_t allowed = std::max(peak_, smallestBudget / 2) / 8;
  const std::size_t wasted = capacityInUse_ - usage_.inUse;
  return std::max(rounded, bytes + std::min(bytes, allowed - std::min(wasted, allowed)));
}

Allocation *MemoryPool::reuse(std::size_t bytes, Timeline *stream, bool mayWaste) noexcept {
  Allocation *block = nullptr;
  {
    const Lock lock(lock_);
    const std::size_t rounded = BlockCache::roundUp(bytes);
    block = cache_.take(rounded, rounded, stream);
    if (!block)
      block = cache_.take(bytes, mayWaste ? anySize : getMaxCapacity(bytes), stream);
    if (!block)
      return nullptr;
    noteInUse(*block, bytes);
  }
  block->references.store(1, std::memory_order_relaxed);
  block->exposed.store(false, std::memory_order_relaxed);
  if (!block->failedWrites.isEmpty()) [[unlikely]]
    block->failedWrites.clear();
  block->stamps.clearExcept(stream);
  const StampList::Slot *const own = stream ? block->stamps.find(stream) : nullptr;
  block->readyAt = own ? Stamp{stream, own->ticket.load(std::memory_order_relaxed)} : Stamp{};
  return block;
}

MemoryPool::Outlook MemoryPool::pollBlocks(std::size_t bytes) {
  std::array<std::byte, 1024> room;
  std::pmr::monotonic_buffer_resource stack(room.data(), room.size());
  std::pmr::vector<Stamp> pending(&stack);
  {
    const Lock lock(lock_);
    cache_.getPending(bytes, bytes ? getMaxCapacity(bytes) : anySize, /*last=*/false, pending);
  }
  Outlook best = Outlook::Nothing;
  for (const auto [stream, ticket] : pending) {
    if (stream->poll(ticket))
      best = Outlook::Running;
    else if (best != Outlook::Running && !stream->dependsOnCaller(ticket))
      best = stream->hasPendingTask() ? Outlook::BehindCallbacks : Outlook::Running;
  }
  return best;
}

Allocation *MemoryPool::reuseAfterPolling(std::size_t bytes, Timeline *stream) {
  Lock lock(lock_);
  if (const std::size_t capacity = BlockCache::roundUp(bytes);
      capacity <= overdraft_.uncheckedBytes) {
    overdraft_.uncheckedBytes -= capacity;
    return nullptr;
  }
  const unsigned doublings = std::min(overdraft_.timeouts, maxDoublings);
  const Stamp newest = bytes >= smallBytes ? cache_.getNewestStamp(bytes) : Stamp();
  lock.unlock();
  // A fence behind each large block lets them come free one by one, and not all at the end.
  if (newest.timeline)
    newest.timeline->poll(newest.ticket);
  const bool isWorthWaiting = pollBlocks(bytes) == Outlook::Running || bytes >= smallBytes;
  const Clock::time_point deadline = Clock::now() + budgetTimeout * (1 << doublings);
  bool mayGoOn = true;
  for (Backoff backoff;;) {
    if (Allocation *block = reuse(bytes, stream))
      return block;
    lock.lock();
    const std::size_t excess = getExcess(bytes);
    if (excess == 0) {
      overdraft_ = {};
      return nullptr;
    }
    const bool mayWait =
        isWorthWaiting && excess > overdraft_.toleratedExcess && !currentTask.timeline;
    lock.unlock();
    if (freeOldest())
      continue;
    const bool isLate = mayWait && Clock::now() > deadline;
    if (isLate || !mayGoOn) {
      lock.lock();
      overdraft_.uncheckedBytes = smallBytes / 4;
      if (isLate) {
        ++overdraft_.timeouts;
        overdraft_.toleratedExcess = excess + (getBudget(bytes) / 8 << doublings);
      }
      return nullptr;
    }
    mayGoOn = pollBlocks(0) == Outlook::Running && mayWait;
    if (mayGoOn)
      backoff.pause();
  }
}

Expected<Allocation *> MemoryPool::reserve(std::size_t bytes, std::size_t capacity) {
  auto block = std::make_unique<Allocation>(device_);
  SeMemory *memory = nullptr;
  device_.holds.disposeOverdue();
  if (Error error = device_.call("allocation", device_.api.device.allocate, capacity, &memory))
    return error;
  block->capacity = capacity;
  block->setMemory(memory);
  block->guardBytes = guardBytes_;
  const Lock lock(lock_);
  usage_.reserved += capacity;
  noteInUse(*block, bytes);
  return block.release();
}

Expected<Allocation *> MemoryPool::reserveOrReclaim(std::size_t bytes, Timeline *stream) {
  const std::size_t exact = bytes + 2 * guardBytes_;
  const std::size_t limit = std::max(device_.info.maxAllocationBytes, exact);
  Expected<Allocation *> block =
      reserve(bytes, pooling_ ? std::min(BlockCache::roundUp(bytes), limit) : exact);
  const auto isFull = [&] { return block.takeError().getCode() == ErrorCode::OutOfMemory; };
  if (!isFull())
    return block;

  // Try again each time that something has been freed, and wait only while more may be.
  const std::size_t total = device_.info.totalMemoryBytes;
  const bool couldFit = total == 0 || exact <= total - std::min(getUsage().inUse, total);
  // Other streams may be waiting for the callback that is allocating.
  const bool waitsForCallbacks = couldFit && !currentTask.timeline;
  const Clock::time_point deadline = Clock::now() + holdTimeout;
  std::size_t reservedAtLastTry = SIZE_MAX;
  for (bool mayGoOn = true; mayGoOn; std::this_thread::sleep_for(std::chrono::microseconds(200))) {
    device_.reaper.tryCollect(/*mayWaitForDevice=*/true);
    const Outlook outlook = pollBlocks(0);
    const bool isHeld = device_.holds.putsOffDisposal();
    freeAllUnused();
    if (const std::size_t reserved = getUsage().reserved;
        reserved < std::exchange(reservedAtLastTry, reserved))
      if (block = reserve(bytes, exact); !isFull())
        return block;
    if (Allocation *tooLarge = isHeld ? reuse(bytes, stream, /*mayWaste=*/true) : nullptr)
      return tooLarge;
    if (isHeld)
      mayGoOn = waitsForCallbacks && Clock::now() < deadline;
    else
      mayGoOn = outlook == Outlook::Running
                    ? couldFit
                    : outlook == Outlook::BehindCallbacks && waitsForCallbacks;
  }
  // What the reaper has may hold memory too: code, wrapped memory, and without pooling, blocks.
  if (couldFit)
    device_.reaper.drain(waitsForCallbacks && !pooling_ ? WaitFor::CallbacksToo
                                                        : WaitFor::DeviceWorkOnly);
  if (block = reserve(bytes, exact); !isFull())
    return block;
  return outOfMemory(bytes, block.takeError().getMessage() +
                                (device_.holds.putsOffDisposal()
                                     ? "; nothing can be freed until a callback on a stream whose "
                                       "native handle is out returns"
                                     : ""));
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
  const Expected<Allocation *> block = reserveOrReclaim(bytes, stream);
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
  device_.reaper.add(block.stamps, {[this, &block] { free(&block); }});
}

void MemoryPool::free(Allocation *block) noexcept {
  device_.holds.dispose([this, block] {
    const std::unique_ptr<Allocation> owner(block);
    device_.api.device.free(device_.handle, block->getMemory());
    const Lock lock(lock_);
    usage_.reserved -= block->capacity;
  });
}

void MemoryPool::freeAllUnused() noexcept {
  if (device_.holds.putsOffDisposal())
    return;
  device_.holds.disposeOverdue();
  Lock lock(lock_);
  Allocation *block = cache_.takeAllFree();
  lock.unlock();
  while (block)
    free(std::exchange(block, block->older));
}

bool MemoryPool::freeOldest() noexcept {
  if (device_.holds.putsOffDisposal())
    return false;
  Lock lock(lock_);
  Allocation *const block = cache_.takeOldestFree();
  lock.unlock();
  if (block)
    free(block);
  return block != nullptr;
}

void MemoryPool::trim() {
  device_.reaper.drain(WaitFor::DeviceWorkOnly);
  std::pmr::vector<Stamp> pending;
  {
    const Lock lock(lock_);
    cache_.getPending(1, anySize, /*last=*/true, pending);
  }
  for (const Stamp &stamp : pending)
    waitFor(stamp, WaitFor::DeviceWorkOnly);
  freeAllUnused();
  const Lock lock(lock_);
  peak_ = usage_.inUse;
  overdraft_ = {};
}

} // namespace streamexecutor::detail
