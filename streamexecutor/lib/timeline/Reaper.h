#pragma once

#include "support/Errors.h"
#include "support/Process.h"
#include "timeline/Finalizer.h"
#include "timeline/Timeline.h"

#include <vector>

namespace streamexecutor::detail {

class TimelineDevice;

/// Whether a wait for dropped objects goes on behind callbacks, which may be waiting for the
/// caller.
enum class WaitFor { DeviceWorkOnly, CallbacksToo };

/// Waits for the stamp if `what` allows. True if it is then complete.
bool waitFor(const Stamp &stamp, WaitFor what) noexcept;

/// How to let go of something that was dropped.
struct Release {
  std::function<void()> call;
  /// Drivers may wait for the whole device when they free or unload.
  bool mayWaitForDevice = true;
  /// If it runs the user's code, an address in the program or library that has that code.
  const void *userCode = nullptr;
};

/// Releases what was dropped while queued work might need it. A drop never waits, so unless the
/// release can be done at once, it is left to a thread.
class Reaper {
public:
  explicit Reaper(TimelineDevice &device) noexcept : device_(device) {}

  /// Releases once all stamps of `users`, a StampList or a StreamSet, are complete. While the
  /// process exits, nothing is released.
  template <typename Users> void add(const Users &users, Release release) noexcept {
    Item item{{}, std::move(release)};
    const auto note = [&](const Stamp &stamp) {
      if (!isComplete(stamp))
        item.stamps.push_back(stamp);
    };
    if (isForked() || !runWithReserve([&] { users.forEach(note); }) || !take(item))
      leak(item);
  }
  /// Releases what is ready. True if anything is left.
  bool collect() noexcept;
  /// The same, unless another thread is at it. It can leave out the releases that may wait.
  void tryCollect(bool mayWaitForDevice) noexcept;
  /// Polls for the latest drop, which puts a fence behind it. Otherwise a stream would report many
  /// drops at once, when the last of them is done.
  void pollNewest() noexcept;
  /// Waits for what was added so far, and releases it.
  void drain(WaitFor what);

private:
  struct Item {
    std::vector<Stamp> stamps;
    Release release;
  };
  /// False if there was no memory to keep it.
  bool take(Item &item) noexcept;
  static void leak(Item &item) noexcept;
  bool collectLocked(bool mayWaitForDevice) noexcept SE_REQUIRES(collecting_);
  bool tryRelease(Release &release) noexcept;
  void work() noexcept;

  TimelineDevice &device_;
  Finalizer finalizer_;
  Mutex collecting_; ///< Lets `drain` wait for the library's own releases that are under way.
  Mutex mutex_;
  Condition added_;
  std::list<Item> items_ SE_GUARDED_BY(mutex_);
  bool hasThread_ SE_GUARDED_BY(mutex_) = false;
};

} // namespace streamexecutor::detail
