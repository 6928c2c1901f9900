#include "trace/DeviceTimeline.h"

#include "queue/StreamImpl.h"
#include "support/Process.h"

namespace streamexecutor::detail {
namespace {

/// Drivers give elapsed time as a float, and clocks drift, so an anchor is not kept for long.
constexpr std::chrono::seconds anchorLife{1};
/// A stream with this many spans to write waits for the writer, or if it is held, goes untraced.
constexpr std::size_t maxPendingSpans = 8192;
constexpr std::chrono::microseconds pollPause{100};

} // namespace

std::shared_ptr<const DeviceTimeline::Anchor> DeviceTimeline::getAnchor(DriverDevice &device) {
  const Lock lock(clockMutex_);
  DeviceClock &clock = clocks_[&device];
  if (clock.anchor && (Clock::now() - clock.anchor->time < anchorLife || device.holds.isAnyHeld()))
    return clock.anchor;
  if (SeStream *stream = nullptr;
      !clock.stream && device.api.device.createStream(device.handle, 0, &stream) == SE_OK)
    clock.stream = stream;
  if (clock.stream)
    if (Expected<PooledEvent> event = device.events.record(clock.stream, /*timed=*/true);
        event && !event->wait())
      clock.anchor = std::make_shared<const Anchor>(Anchor{std::move(*event), Clock::now()});
  return clock.anchor;
}

DeviceTimeline::Pending DeviceTimeline::begin(StreamImpl &stream, TraceSpan span) {
  Pending pending{std::move(span)};
  DriverDevice &device = stream.device;
  if (device.info.has(Capability::EventTiming) && (pending.anchor = getAnchor(device)))
    if (Expected<PooledEvent> start = device.events.record(stream.getHandle(), /*timed=*/true))
      pending.start = std::move(*start);
  pending.span.start = Clock::now();
  return pending;
}

void DeviceTimeline::end(StreamImpl &stream, Pending pending) {
  Expected<PooledEvent> end =
      stream.device.events.record(stream.getHandle(), static_cast<bool>(pending.start));
  if (!end)
    return;
  pending.end = std::move(*end);
  Lock lock(mutex_);
  if (!running_) {
    startThread("se-trace", [this] { work(); });
    running_ = true;
  }
  Track &track = tracks_[&stream];
  if (track.pending.size() >= maxPendingSpans && (stream.device.holds.isAnyHeld() || isExiting()))
    return;
  changed_.wait(lock, [&] { return track.pending.size() < maxPendingSpans; });
  track.pending.push_back(std::move(pending));
  if (pendingCount_++ == 0)
    changed_.notify_all();
}

/// Writes the track's oldest span if it is complete. Only the collector removes entries, and a
/// deque does not move them, so it is read without the lock.
bool DeviceTimeline::collect(Track &track) {
  Lock lock(mutex_);
  if (track.pending.empty())
    return false;
  Pending &oldest = track.pending.front();
  lock.unlock();
  const Expected<bool> done = oldest.end.query();
  if (done && !*done)
    return false;

  TraceSpan &span = oldest.span;
  span.end = Clock::now();
  if (done && oldest.start) {
    const Expected<std::int64_t> delay = oldest.start.getElapsedSince(oldest.anchor->event);
    const Expected<std::int64_t> length = oldest.end.getElapsedSince(oldest.start);
    if (delay && length) {
      span.start = std::max(oldest.anchor->time + std::chrono::nanoseconds(*delay), track.lastEnd);
      span.end = span.start + std::chrono::nanoseconds(std::max<std::int64_t>(*length, 0));
    }
  }
  span.start = std::max(span.start, track.lastEnd);
  track.lastEnd = span.end = std::max(span.start, span.end);
  const Pending finished = std::move(oldest);
  lock.lock();
  track.pending.pop_front();
  --pendingCount_;
  if (track.pending.size() == maxPendingSpans / 2)
    changed_.notify_all();
  lock.unlock();
  file_.write(finished.span);
  return true;
}

void DeviceTimeline::flush() {
  const Lock collecting(collecting_);
  Lock lock(mutex_);
  for (auto &[stream, track] : tracks_) {
    const std::size_t count = track.pending.size();
    lock.unlock();
    for (std::size_t i = 0; i < count && collect(track); ++i) {
    }
    lock.lock();
  }
  lock.unlock();
  file_.flush();
}

void DeviceTimeline::work() noexcept {
  for (;;) {
    {
      Lock lock(mutex_);
      while (pendingCount_ == 0)
        changed_.wait(lock);
    }
    if (isExiting())
      return; // The exiting thread writes the rest, while the drivers still live.
    try {
      flush();
    } catch (const std::bad_alloc &) {
      // One span is lost.
    }
    std::this_thread::sleep_for(pollPause);
  }
}

} // namespace streamexecutor::detail
