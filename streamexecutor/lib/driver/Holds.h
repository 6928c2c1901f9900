#pragma once

#include "support/Locks.h"

#include <streamexecutor/Error.h>
#include <streamexecutor/plugin/Abi.h>

#include <functional>
#include <vector>

namespace streamexecutor::detail {

class DriverDevice;

/// Counts a device's streams that the plugin holds until a callback returns.
///
/// A driver may wait for the whole device when it frees memory or unloads code, and keep other
/// threads out meanwhile, perhaps the very one that would end a hold. So such calls go through
/// `dispose`, and never overlap a hold, except on a device that is the host's own processor.
class Holds {
public:
  explicit Holds(const DriverDevice &device) noexcept : device_(device) {}

  Expected<SeHold *> hold(SeStream *stream) noexcept;
  void release(SeHold *hold) noexcept;
  bool isAnyHeld() const noexcept { return count_ > 0; }
  bool putsOffDisposal() const noexcept { return isAnyHeld() && mayDisposalWait(); }

  /// Makes the call now if it can, and otherwise leaves it to `disposeOverdue`.
  void dispose(std::function<void()> call) noexcept;
  void disposeOverdue() noexcept { dispose(nullptr); }

private:
  bool mayDisposalWait() const noexcept;

  const DriverDevice &device_;
  Mutex mutex_;
  Condition disposed_;
  std::atomic<std::size_t> count_{0}; ///< Written under the mutex.
  std::size_t disposingThreads_ SE_GUARDED_BY(mutex_) = 0;
  std::vector<std::function<void()>> overdue_ SE_GUARDED_BY(mutex_);
};

} // namespace streamexecutor::detail
