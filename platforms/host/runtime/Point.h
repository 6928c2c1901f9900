#pragma once

#include "host/runtime/Timeline.h"
#include "host/runtime/WaiterSlot.h"

#include <streamexecutor/Error.h>

#include <memory>

namespace streamexecutor::host {

/// A stream's work from one reset to the next, which has at most one error.
struct Epoch {
  std::shared_ptr<Timeline> completed;
  std::shared_ptr<WaiterSlot> waiterSlot; ///< Null for a hold, which has no work to share.
  /// The count at which `error`, which is written first, applies.
  std::atomic<std::uint64_t> failedAt{Timeline::never};
  Error error;
};

/// The moment when a stream has done a number of commands. It may outlive the stream.
struct Point {
  std::shared_ptr<Epoch> epoch;
  std::uint64_t count = 0;

  bool isReached() const noexcept { return epoch->completed->get() >= count; }

  /// Gives the error that the stream had at this point.
  Error wait() const noexcept {
    if (epoch->waiterSlot)
      epoch->waiterSlot->waitFor(*epoch->completed, count);
    else
      epoch->completed->waitFor(count);
    return epoch->failedAt.load() <= count ? epoch->error : Error::success();
  }
};

} // namespace streamexecutor::host
