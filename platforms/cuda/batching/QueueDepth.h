/// \file
/// Keeps replays away from a full queue.
///
/// The driver's queue for a stream holds about 1,000 calls, and a call waits for room in it. If a
/// kernel faults during that wait, a launch returns the error, but cuGraphLaunch crashes (seen with
/// driver 580). A fault makes this likely, since the GPU stops for 30 ms before the driver notices.
/// So an event now and then tells how much is still queued, and chains are replayed only while that
/// is little. It is little enough for several streams that share one of the driver's queues.
#pragma once

#include "cuda/runtime/Driver.h"

#include <optional>

namespace streamexecutor::cuda {

class QueueDepth {
public:
  enum class Room {
    ForChains,   ///< One more batch may be gathered and replayed.
    ForLaunches, ///< Too much is queued for that, but launches may go directly.
    None,        ///< Direct launches would have filled the queue by now, so the caller may wait.
  };

  explicit QueueDepth(CUstream stream) : stream_(stream) {}

  /// Needed before anything else. False if the driver refuses.
  bool open(CUcontext context);
  void close() noexcept { marker_.reset(); }

  /// Counts calls that have queued work, or are about to.
  void add(std::uint64_t calls, std::uint64_t launches) {
    queued_ = {queued_.calls + calls, queued_.launches + launches};
  }
  /// It does not wait.
  Room findRoom() {
    return isBelow({limit.calls / 2, limit.launches / 2}) ? Room::ForChains : askDriver();
  }

private:
  struct Amount {
    std::uint64_t calls;
    std::uint64_t launches;
  };

  /// Launches are bounded too, since each patch takes room in the queue.
  static constexpr Amount limit{128, 8192};

  Room askDriver();
  bool isBelow(const Amount &depth) const {
    return queued_.calls - done_.calls < depth.calls &&
           queued_.launches - done_.launches < depth.launches;
  }

  const CUstream stream_;
  Owner<CUevent, &Driver::EventDestroy> marker_;
  Amount queued_{};
  Amount done_{};
  std::optional<Amount> beforeMarker_; ///< Set while the marker is not known to be done.
};

} // namespace streamexecutor::cuda
