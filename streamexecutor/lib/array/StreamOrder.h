/// \file
/// Orders the streams that use one allocation. While only its first stream has used it, that costs
/// one load. Events are recorded late, when another stream needs one, so that stream waits for all
/// that the earlier one has queued by then. A wait passes on no error: a read fails only if work
/// that was to write its bytes did not.
#pragma once

#include "support/ByteRun.h"
#include "support/Locks.h"

#include <streamexecutor/Device.h>
#include <streamexecutor/detail/Ordering.h>

#include <vector>

namespace streamexecutor::detail {

class StreamOrder {
public:
  StreamOrder(Stream home, const GlobalDeviceMemoryBase &memory) noexcept
      : home_(std::move(home)), memory_(memory) {}

  /// Makes `stream` wait for the uses that conflict with this one. A failure becomes its error.
  void beginUse(Stream &stream, ByteRun bytes, bool writes) noexcept {
    if (!isPrivateTo(stream))
      waitForOthers(stream, bytes, writes);
  }
  /// Notes a use once it is queued, so that no event can be recorded ahead of it.
  void endUse(Stream &stream, ByteRun bytes, bool writes) noexcept {
    if (!isPrivateTo(stream))
      note(stream, bytes, writes);
  }

private:
  struct Use {
    StreamMark mark;
    ByteRun bytes;
    bool writes;
    std::uint64_t number;
    std::vector<std::uint64_t> followers{}; ///< The serial numbers of streams that have waited.

    bool precedes(std::uint64_t stream) const noexcept;
  };
  struct Conflicts {
    std::vector<StreamMark> streams;
    bool writeMayYetFail = false;

    bool has(const StreamMark &mark) const noexcept;
  };
  static constexpr std::size_t usualUses = 16;

  bool isPrivateTo(const Stream &stream) const noexcept { return stream == home_ && !shared_; }
  void waitForOthers(Stream &stream, ByteRun bytes, bool writes) noexcept;
  Conflicts findConflicts(const Stream &stream, ByteRun bytes, bool writes) SE_REQUIRES(mutex_);
  void note(Stream &stream, ByteRun bytes, bool writes) noexcept;
  void compact() SE_REQUIRES(mutex_);

  const Stream home_;
  const GlobalDeviceMemoryBase &memory_;
  std::atomic<bool> shared_{false};
  /// A graph names the memory, so a replay on the first stream may write it unseen.
  std::atomic<bool> recorded_{false};

  Mutex mutex_; ///< Never held while work is queued, which can wait for a callback.
  std::vector<Use> uses_ SE_GUARDED_BY(mutex_);
  std::uint64_t lastNumber_ SE_GUARDED_BY(mutex_) = 0;
  std::size_t compactAt_ SE_GUARDED_BY(mutex_) = usualUses;
};

} // namespace streamexecutor::detail
