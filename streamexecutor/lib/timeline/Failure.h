#pragma once

#include "support/Locks.h"
#include "timeline/Stamps.h"

#include <streamexecutor/Error.h>

namespace streamexecutor::detail {

/// A stream's error between two resets. Events and unwritten memory share it.
class Failure {
public:
  /// A refused call stops all later work, so any work that fails came before it.
  enum class Cause { FailedWork, RefusedCall };
  /// What has become of the stream since.
  enum class State { Current, Reset, Dropped };

  explicit Failure(std::uint64_t serial = 0) noexcept : stream(serial) {}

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

  State getState() const noexcept { return state_; }
  void setState(State state) noexcept { state_ = state; }

  const std::uint64_t stream; ///< Its serial number.

private:
  static constexpr Ticket never = ~Ticket{0};
  std::atomic<State> state_{State::Current};
  mutable SpinLock lock_;
  Error error_ SE_GUARDED_BY(lock_);
  Cause cause_ SE_GUARDED_BY(lock_) = Cause::FailedWork;
  Ticket lastGood_ SE_GUARDED_BY(lock_) = never;
};

} // namespace streamexecutor::detail
