#pragma once

#include "timeline/Failure.h"

namespace streamexecutor::detail {

/// A stream's current Failure, and a flag that lets the launch path test it with one load.
class ErrorState {
public:
  bool hasFailed() const noexcept { return failed_.load(std::memory_order_acquire); }
  Error get() const noexcept { return hasFailed() ? getFailure()->get() : Error::success(); }
  /// The error for which the operation with this ticket is skipped, if any.
  Error getAt(Ticket ticket) const noexcept {
    return hasFailed() ? getFailure()->getAt(ticket) : Error::success();
  }
  std::shared_ptr<Failure> getFailure() const noexcept {
    const Lock lock(lock_);
    return failure_;
  }

  /// Does nothing if `error` is a success.
  void failAfter(const Error &error, Ticket ticket, Failure::Cause cause) noexcept {
    if (!error)
      return;
    const Lock lock(lock_);
    failure_->set(error, ticket, cause);
    failed_ = true;
  }
  /// Forgets the error. Events keep the Failure that they were recorded under.
  void restart(std::shared_ptr<Failure> fresh) noexcept {
    const Lock lock(lock_);
    failure_.swap(fresh);
    failed_ = false;
  }

private:
  mutable SpinLock lock_;
  std::atomic<bool> failed_{false};
  std::shared_ptr<Failure> failure_ SE_GUARDED_BY(lock_);
};

} // namespace streamexecutor::detail
