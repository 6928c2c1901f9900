#pragma once

#include "trace/TraceFile.h"

#include <deque>

namespace streamexecutor::detail {

class StreamImpl;

/// Finds when operations ran, from events recorded around them, and writes their spans from a
/// thread of its own. For a device that cannot time events, it notes when it saw each complete.
class DeviceTimeline {
public:
  explicit DeviceTimeline(TraceFile &file) noexcept : file_(file) {}

  /// A device event whose host time is known.
  struct Anchor {
    PooledEvent event;
    Clock::time_point time;
  };
  struct Pending {
    TraceSpan span;
    std::shared_ptr<const Anchor> anchor{};
    PooledEvent start{};
    PooledEvent end{};
  };

  /// Call these just before and after the operation is issued.
  Pending begin(StreamImpl &stream, TraceSpan span);
  void end(StreamImpl &stream, Pending pending);
  /// Writes the spans that are complete.
  void flush();

private:
  struct DeviceClock {
    SeStream *stream = nullptr;
    std::shared_ptr<const Anchor> anchor;
  };
  struct Track {
    std::deque<Pending> pending;
    Clock::time_point lastEnd;
  };

  std::shared_ptr<const Anchor> getAnchor(DriverDevice &device);
  bool collect(Track &track);
  void work() noexcept;

  TraceFile &file_;
  Mutex clockMutex_;
  std::map<const DriverDevice *, DeviceClock> clocks_ SE_GUARDED_BY(clockMutex_);

  Mutex collecting_; ///< Lets one thread at a time write spans.
  Mutex mutex_;
  Condition changed_;
  std::map<const StreamImpl *, Track> tracks_ SE_GUARDED_BY(mutex_);
  std::size_t pendingCount_ SE_GUARDED_BY(mutex_) = 0;
  bool running_ SE_GUARDED_BY(mutex_) = false;
};

} // namespace streamexecutor::detail
