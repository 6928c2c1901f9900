#pragma once

#include "driver/DriverDevice.h"
#include "timeline/Fences.h"

#include <shared_mutex>

namespace streamexecutor::detail {

class StreamImpl;

/// Learns how far a stream has come, and marks that on its timeline. No event is recorded for an
/// operation: a fence is added only when somebody asks.
class Progress {
public:
  explicit Progress(StreamImpl &stream) noexcept : stream_(stream) {}

  /// As in Timeline.
  bool poll(Ticket ticket) noexcept;
  /// Past the deadline it gives TimedOut.
  Error wait(Ticket ticket, Clock::time_point deadline) noexcept;
  /// Fails if the wait could never end.
  Error waitUntilIssued(Ticket ticket) noexcept;
  /// Whether all work is done. On a shared stream it may take a millisecond to find out.
  bool pollEnd() noexcept;
  /// Waits in the plugin, for a ticket that is issued and has no pending task before it.
  void waitForPlugin(Ticket ticket) noexcept;
  /// Takes note that the plugin has finished `ticket`, with this outcome.
  void complete(Ticket ticket, const Error &outcome) noexcept;
  /// Completes every stamp of a stream that is closing. After it, nobody is using the plugin's.
  void completeAll() noexcept;

private:
  Error tryAddFence(Ticket ticket) noexcept SE_REQUIRES(fenceMutex_);

  StreamImpl &stream_;
  Mutex fenceMutex_;
  Fences fences_ SE_GUARDED_BY(fenceMutex_);
  /// Shared by those who wait in the plugin, so that the stream is not closed under them.
  std::shared_mutex handleMutex_;
  /// Orders the calls of `complete`.
  Mutex mutex_;
  Condition completed_;
};

/// Asks `isDone` ever less often. TimedOut if it still says no at the deadline.
template <typename IsDone>
Error pollUntil(const DriverDevice &device, Clock::time_point deadline, IsDone isDone) noexcept {
  for (Backoff backoff; !isDone(); backoff.pause())
    if (Clock::now() >= deadline)
      return fail(ErrorCode::TimedOut, "the work on {} was not done in time, and goes on",
                  device.id());
  return Error::success();
}

} // namespace streamexecutor::detail
