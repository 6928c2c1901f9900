#pragma once

#include "memory/BlockCache.h"
#include "timeline/Reaper.h"

namespace streamexecutor::detail {

/// A device's memory. It keeps whole blocks for reuse, since not every platform can split one, and
/// holds at most a quarter more than the peak in use, or 64 MiB if that is more.
class MemoryPool {
public:
  explicit MemoryPool(MemoryDevice &device);

  /// With a stream, the block may still be in use by work queued on that stream.
  Expected<AllocationRef> allocate(std::size_t bytes, Timeline *stream);
  /// Never waits, and takes no lock that is held across a plugin call.
  void giveBack(Allocation &block) noexcept;
  /// Waits for dropped blocks and frees them.
  void trim(WaitFor what);

  struct Usage {
    std::size_t inUse = 0;
    std::size_t reserved = 0;
  };
  Usage getUsage() const noexcept;

private:
  Allocation *reuse(std::size_t bytes, Timeline *stream) noexcept;
  Allocation *reuseAfterPolling(std::size_t bytes, Timeline *stream);
  /// Polls the streams that hold blocks which suit `bytes`, or with zero, any blocks. True if one
  /// is running and may let go.
  bool pollBlocks(std::size_t bytes);
  Expected<Allocation *> reserve(std::size_t bytes, std::size_t capacity);
  Expected<Allocation *> reserveOrReclaim(std::size_t bytes);
  bool freeOldest() noexcept;
  void free(Allocation *block) noexcept;
  Error outOfMemory(std::size_t bytes, std::string_view reason) const;

  void noteInUse(Allocation &block, std::size_t bytes) noexcept SE_REQUIRES(lock_);
  bool isOverBudget(std::size_t bytes) const noexcept SE_REQUIRES(lock_);
  std::size_t getMaxCapacity(std::size_t bytes) const noexcept SE_REQUIRES(lock_);

  MemoryDevice &device_;
  const bool pooling_;
  const std::size_t guardBytes_;
  mutable SpinLock lock_;
  Usage usage_ SE_GUARDED_BY(lock_);
  std::size_t capacityInUse_ SE_GUARDED_BY(lock_) = 0;
  std::size_t peak_ SE_GUARDED_BY(lock_) = 0;
  BlockCache cache_ SE_GUARDED_BY(lock_);
};

} // namespace streamexecutor::detail
