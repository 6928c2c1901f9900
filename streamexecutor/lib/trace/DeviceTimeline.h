#pragma once

#include "stream/EventPool.h"
#include "trace/TraceFile.h"

#include <condition_variable>
#include <deque>
#include <map>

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
    std::chrono::steady_clock::time_point time;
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
  struct Clock {
    SeStream *stream = nullptr;
    std::shared_ptr<const Anchor> anchor;
  };
  struct Track {
    std::deque<Pending> pending;
    std::chrono::steady_clock::time_point lastEnd;
  };

  std::shared_ptr<const Anchor> getAnchor(DeviceImpl &device);
  bool collect(Track &track);
  void work() noexcept;

  TraceFile &file_;
  std::mutex clockMutex_;
  std::map<const DeviceImpl *, Clock> clocks_;

  std::mutex collecting_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::map<const StreamImpl *, Track> tracks_;
  std::size_t pendingCount_ = 0;
  bool running_ = false;
};

} // namespace streamexecutor::detail
