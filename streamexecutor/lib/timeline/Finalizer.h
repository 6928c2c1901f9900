#pragma once

#include "support/Locks.h"

#include <functional>
#include <list>

namespace streamexecutor::detail {

/// Runs the releases that call the user's code, such as an owner's deleter, on a thread of its own
/// and under no lock. That code may need a lock that the user holds while calling us, such as
/// Python's GIL, so no call of ours runs it for someone else or waits long for it.
class Finalizer {
public:
  static constexpr std::chrono::seconds longestWait{1};

  void add(std::function<void()> &release);
  /// Waits for those added so far, but not for one that has been running for `longestWait`.
  void waitUntilIdle(Clock::time_point deadline) noexcept;

private:
  void work() noexcept;

  Mutex mutex_;
  Condition changed_;
  std::list<std::function<void()>> releases_ SE_GUARDED_BY(mutex_); ///< The first may be running.
  std::uint64_t finished_ SE_GUARDED_BY(mutex_) = 0;
  Clock::time_point firstStarted_ SE_GUARDED_BY(mutex_);
  bool hasThread_ SE_GUARDED_BY(mutex_) = false;
};

} // namespace streamexecutor::detail
