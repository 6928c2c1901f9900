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
  /// Waits for dropped blocks, but not behind callbacks, and frees them.
  void trim();

  struct Usage {
    std::size_t inUse = 0;
    std::size_t reserved = 0;
  };
  Usage getUsage() const noexcept;

private:
  /// The best that can be hoped of the streams that still need some dropped blocks.
  enum class Outlook { Nothing, BehindCallbacks, Running };

  /// What the pool has learnt from failing to stay within its budget, so that it does not try again
  /// in every allocation.
  struct Overdraft {
    unsigned timeouts = 0;
    std::size_t toleratedExcess = 0; ///< Up to this it does not wait.
    std::size_t uncheckedBytes = 0;  ///< It allocates this many before it looks for room again.
  };

  /// With `mayWaste`, it takes a block however much too large.
  Allocation *reuse(std::size_t bytes, Timeline *stream, bool mayWaste = false) noexcept;
  Allocation *reuseAfterPolling(std::size_t bytes, Timeline *stream);
  /// Polls the streams that need blocks which suit `bytes`, or with zero, any blocks.
  Outlook pollBlocks(std::size_t bytes);
  Expected<Allocation *> reserve(std::size_t bytes, std::size_t capacity);
  Expected<Allocation *> reserveOrReclaim(std::size_t bytes, Timeline *stream);
  bool freeOldest() noexcept;
  void freeAllUnused() noexcept;
  void free(Allocation *block) noexcept;
  Error outOfMemory(std::size_t bytes, std::string_view reason) const;

  void noteInUse(Allocation &block, std::size_t bytes) noexcept SE_REQUIRES(lock_);
  std::size_t getBudget(std::size_t bytes) const noexcept SE_REQUIRES(lock_);
  /// How far over its budget a new block for `bytes` would take the pool.
  std::size_t getExcess(std::size_t bytes) const noexcept SE_REQUIRES(lock_);
  std::size_t getMaxCapacity(std::size_t bytes) const noexcept SE_REQUIRES(lock_);

  MemoryDevice &device_;
  const bool pooling_;
  const std::size_t guardBytes_;
  mutable SpinLock lock_;
  Usage usage_ SE_GUARDED_BY(lock_);
  std::size_t capacityInUse_ SE_GUARDED_BY(lock_) = 0;
  std::size_t peak_ SE_GUARDED_BY(lock_) = 0;
  Overdraft overdraft_ SE_GUARDED_BY(lock_);
  BlockCache cache_ SE_GUARDED_BY(lock_);
};

} // namespace streamexecutor::detail
