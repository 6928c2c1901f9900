#pragma once

#include "platform/DeviceImpl.h"
#include "stream/Stamps.h"

#include <condition_variable>
#include <functional>
#include <list>
#include <mutex>
#include <vector>

namespace streamexecutor::detail {

/// Whether a wait for dropped objects goes on behind callbacks, which may be waiting for the
/// caller.
enum class Patience { DeviceWorkOnly, CallbacksToo };

/// Waits for the stamp if `patience` allows. True if it is then complete.
bool waitFor(const Stamp &stamp, Patience patience) noexcept;

/// Releases what was dropped while queued work might need it. Drivers may wait for the whole device
/// when they free or unload, so unless the device is idle this happens on a thread of its own.
class Reaper {
public:
  explicit Reaper(DeviceImpl &device) noexcept : device_(device) {}

  /// Calls `release` once the stamps are complete, or with null, all work now on the device.
  void add(const StampList *stamps, std::function<void()> release) noexcept;
  /// Releases what is ready. True if anything is left.
  bool collect() noexcept;
  /// Waits for what was added so far, and releases it.
  void drain(Patience patience);

private:
  struct Item {
    std::vector<Stamp> stamps;
    std::function<void()> release;
  };
  void enqueue(const StampList *stamps, std::function<void()> &release);
  void work() noexcept;

  DeviceImpl &device_;
  std::recursive_mutex collecting_; ///< Lets `drain` wait for releases that are under way.
  std::mutex mutex_;
  std::condition_variable added_;
  std::list<Item> items_;
  bool running_ = false;
};

} // namespace streamexecutor::detail
