/// \file
/// Turns a wait that could never end into an error.
///
/// A callback or a host kernel keeps its stream's later work waiting. If it waits for that work,
/// through any chain of events, streams and other such waits, nothing can move. Waits that are
/// queued on streams only point back in time, so they close no cycle. It is enough to look for one
/// when a callback or a kernel is about to block.
#pragma once

#include "support/Locks.h"
#include "timeline/TicketQueue.h"

#include <streamexecutor/Error.h>

#include <list>

namespace streamexecutor::detail {

class EventRecord;
class StreamImpl;
class TimelineDevice;

/// A point that something waits for.
struct Awaited {
  StreamImpl *stream = nullptr;
  Ticket ticket = 0;
  /// The wait is for an event at that point. Without one it is for the plugin's stream, and may
  /// cover later work too.
  bool isExact = false;
  /// That event, which alone can tell whether the point lies before a running kernel.
  std::shared_ptr<const EventRecord> record{};
};

/// The waits for other streams that one stream has queued.
class Dependencies {
public:
  /// The operation with `ticket` waits for `awaited`. The caller has the Submitter's lock.
  void add(Ticket ticket, Awaited awaited);
  void removeUpTo(Ticket ticket) noexcept;
  std::size_t size() const noexcept { return size_; }
  /// Those with tickets after `first`, up to and with `last`.
  std::vector<Awaited> get(Ticket first, Ticket last) const;

private:
  struct Entry {
    Ticket ticket;
    Awaited awaited;
  };
  mutable Mutex mutex_;
  TicketQueue<Entry> entries_ SE_GUARDED_BY(mutex_);
  std::atomic<std::size_t> size_{0};
};

/// While it lives, the calling thread is blocked on a point.
class BlockingWait {
public:
  /// A wait with a timeout ends by itself, so it keeps nobody else waiting for ever.
  BlockingWait(const Awaited &awaited, bool hasTimeout) noexcept;
  BlockingWait(const BlockingWait &) = delete;
  ~BlockingWait();

  /// Why the wait could never end, with the chain. The caller must then not block.
  const Error &getRefusal() const noexcept { return refusal_; }

  /// A callback, or with ticket zero a kernel, and what it waits for.
  struct Waiter {
    StreamImpl *stream = nullptr;
    Ticket ticket = 0;
    Awaited awaited{};
  };

private:
  Error refusal_;
  std::optional<std::list<Waiter>::iterator> entry_;
};

/// Set while this thread runs, or destroys, a callback of the user's.
[[gnu::tls_model("initial-exec")]] inline constinit thread_local bool isInCallback = false;

/// From now on, waits ask this device's plugin whether they come from one of its kernels.
void watchKernelsOf(TimelineDevice &device);
/// The stream whose kernel the calling thread is running, or null.
StreamImpl *findKernelStream() noexcept;

} // namespace streamexecutor::detail
