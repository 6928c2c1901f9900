/// \file
/// A point in a stream that the host and other streams can wait for. Stream::thenRecordEvent sets
/// the point, and may set it again later. Every wait binds to the latest record at the time of the
/// call, and an event that was never recorded is done. If the stream had failed by that point, each
/// waiter gets its error.
#pragma once

#include <streamexecutor/Error.h>
#include <streamexecutor/detail/Export.h>
#include <streamexecutor/detail/Timeout.h>

#include <chrono>
#include <memory>

namespace streamexecutor {
namespace detail {
class EventImpl;
}

/// A shared handle from Device::createEvent, safe to use from several threads and to drop while it
/// is queued.
class SE_API Event {
public:
  Event() noexcept = default;
  /// False for an empty handle: one that is default-constructed or moved from.
  explicit operator bool() const noexcept { return impl_ != nullptr; }

  /// Whether the point has been reached, or the error that it carries. Does not wait.
  Expected<bool> query() const noexcept;
  /// Whether there is nothing left to wait for, with or without an error. Does not wait.
  bool isDone() const noexcept {
    const Expected<bool> done = query();
    return !done || *done;
  }
  /// Waits for the point, and returns the error that it carries.
  Error blockHostUntilDone() const noexcept;
  /// The same, but gives TimedOut if the point is not reached in time. The work goes on.
  template <typename Rep, typename Period>
  Error blockHostUntilDone(std::chrono::duration<Rep, Period> timeout) const noexcept {
    return blockFor(detail::toTimeout(timeout));
  }
  /// The device's time from `start` to this event, after waiting for both. InvalidArgument unless
  /// both have been recorded, on one device. Unsupported without Capability::EventTiming.
  Expected<std::chrono::nanoseconds> elapsedSince(const Event &start) const noexcept;

private:
  friend struct detail::Access;
  explicit Event(std::shared_ptr<detail::EventImpl> impl) noexcept : impl_(std::move(impl)) {}
  Error blockFor(std::chrono::nanoseconds timeout) const noexcept;

  std::shared_ptr<detail::EventImpl> impl_;
};

} // namespace streamexecutor
