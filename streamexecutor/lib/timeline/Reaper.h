#pragma once

#include "support/Locks.h"
#include "timeline/Timeline.h"

#include <functional>
#include <list>
#include <vector>

namespace streamexecutor::detail {

class TimelineDevice;

/// Whether a wait for dropped objects goes on behind callbacks, which may be waiting for the
/// caller.
enum class WaitFor { DeviceWorkOnly, CallbacksToo };

/// Waits for the stamp if `what` allows. True if it is then complete.
bool waitFor(const Stamp &stamp, WaitFor what) noexcept;

/// Releases what was dropped while queued work might need it. Drivers may wait for the whole device
/// when they free or unload, so unless the device is idle this happens on a thread of its own.
class Reaper {
public:
  explicit Reaper(TimelineDevice &device) noexcept : device_(device) {}

  /// Calls `release` once the stamps are complete, or with null, all work now on the device. It
  /// never waits. While the process exits, `release` is not called at all.
  void add(const StampList *stamps, std::function<void()> release) noexcept;
  /// Releases what is ready. True if anything is left.
  bool collect() noexcept;
  /// Waits for what was added so far, and releases it.
  void drain(WaitFor what);

private:
  struct Item {
    std::vector<Stamp> stamps;
    std::function<void()> release;
  };
  void enqueue(const StampList *stamps, std::function<void()> &release);
  void work() noexcept;

  TimelineDevice &device_;
  std::recursive_mutex collecting_; ///< Lets `drain` wait for releases that are under way.
  Mutex mutex_;
  Condition added_;
  std::list<Item> items_ SE_GUARDED_BY(mutex_);
  bool running_ SE_GUARDED_BY(mutex_) = false;
};

} // namespace streamexecutor::detail
