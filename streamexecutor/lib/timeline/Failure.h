#pragma once

#include "support/Locks.h"
#include "timeline/Stamps.h"

#include <streamexecutor/Error.h>

namespace streamexecutor::detail {

/// A stream's error between two resets. Events share it, so they keep their error after a reset.
class Failure {
public:
  /// A refused call stops all later work, so any work that fails came before it.
  enum class Cause { FailedWork, RefusedCall };

  /// Operations after `ticket` are skipped. The error that is first in the stream's order stays.
  void set(const Error &error, Ticket ticket, Cause cause) noexcept {
    const Lock lock(lock_);
    if (!error_ || (cause == Cause::FailedWork && (cause_ != cause || ticket < lastGood_))) {
      error_ = error;
      cause_ = cause;
    }
    lastGood_ = std::min(lastGood_, ticket);
  }

  /// The error that the operation with this ticket inherits, if any.
  Error getAt(Ticket ticket) const noexcept {
    const Lock lock(lock_);
    return ticket > lastGood_ ? error_ : Error::success();
  }

  Error get() const noexcept { return getAt(never); }

private:
  static constexpr Ticket never = ~Ticket{0};
  mutable SpinLock lock_;
  Error error_ SE_GUARDED_BY(lock_);
  Cause cause_ SE_GUARDED_BY(lock_) = Cause::FailedWork;
  Ticket lastGood_ SE_GUARDED_BY(lock_) = never;
};

} // namespace streamexecutor::detail
