#pragma once

#include "memory/Rows.h"
#include "support/RangeMap.h"
#include "timeline/Failure.h"

#include <vector>

namespace streamexecutor::detail {

/// The bytes of an allocation that failed or skipped work was to write, and that nothing has
/// written since. They still hold older values, which a reader must not take for the result.
///
/// Work in a backlog learns its fate late, after work that was queued later on other streams. So
/// each change and question comes with the Moment at which it was queued.
class FailedWrites {
public:
  using Moment = std::uint64_t;
  /// A moment after all that were given before.
  static Moment now() noexcept;

  /// It takes no lock.
  bool isEmpty() const noexcept { return empty_.load(std::memory_order_acquire); }
  void add(const Rows &rows, const std::shared_ptr<const Failure> &failure, Moment queued) noexcept;
  /// Forgets the failures from before a write that succeeded.
  void remove(const Rows &rows, Moment queued) noexcept;
  void clear() noexcept;

  /// For a synchronous copy: the error of a stream that has not been reset since.
  Error findUnreset(const Rows &rows) const noexcept;
  /// For an array that is read on the stream with this serial number: any other stream's error. A
  /// reset tells only the stream's own user that its work was lost.
  Error findOfOtherStream(const Rows &rows, std::uint64_t reader, Moment queued) const noexcept;

private:
  /// The writes of one Failure to some bytes.
  struct Loss {
    std::shared_ptr<const Failure> failure;
    Moment first;
    Moment last;
  };
  using Losses = std::vector<Loss>;
  static void merge(Losses &losses, const Loss &added);
  template <typename Test> Error find(const Rows &rows, Test concerns) const noexcept;

  std::atomic<bool> empty_{true};
  mutable SpinLock lock_;
  RangeMap<Losses> losses_ SE_GUARDED_BY(lock_);
};

} // namespace streamexecutor::detail
