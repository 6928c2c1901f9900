#pragma once

#include "stream/Stamps.h"
#include "support/SpinLock.h"

#include <streamexecutor/Error.h>

#include <mutex>

namespace streamexecutor::detail {

/// A stream's error between two resets. Events share it, so they keep their error after a reset.
class Failure {
public:
  /// Operations after `ticket` are skipped. The first error stays, even if a later one moves that
  /// point back.
  void set(const Error &error, Ticket ticket) noexcept {
    const std::lock_guard lock(lock_);
    if (!error_)
      error_ = error;
    lastGood_ = std::min(lastGood_, ticket);
  }

  /// The error that the operation with this ticket inherits, if any.
  Error getAt(Ticket ticket) const noexcept {
    const std::lock_guard lock(lock_);
    return ticket > lastGood_ ? error_ : Error::success();
  }

  Error get() const noexcept { return getAt(never); }

private:
  static constexpr Ticket never = ~Ticket{0};
  mutable SpinLock lock_;
  Error error_;
  Ticket lastGood_ = never;
};

} // namespace streamexecutor::detail
