#pragma once

#include "host/runtime/CommandQueue.h"
#include "host/runtime/Point.h"

#include <streamexecutor/plugin/PlatformDevice.h>

#include <thread>

namespace streamexecutor::host {

/// A queue, and a thread that runs its commands in order. The thread starts with the first command
/// and sleeps when there is none. A thread that waits for the stream may run some of them instead.
class Stream final : public plugin::PlatformStream {
public:
  Stream();
  /// Waits for the queued commands.
  ~Stream() override;

  /// Queues a `T` made from the arguments.
  template <typename T, typename... Arguments> Error enqueue(Arguments &&...arguments) {
    const std::size_t bytes = Command::measure<T>(arguments...);
    if (!worker_.joinable() || bytes > CommandQueue::maxCommandBytes) [[unlikely]] {
      if (Error error = prepareFor(bytes))
        return error;
    }
    queue_.push<T>(bytes, std::forward<Arguments>(arguments)...);
    return Error::success();
  }

  /// The point after all that has been queued.
  Point getEnd();
  /// Waits for the queued commands, and forgets their error.
  void reset();
  bool hasBeenDeep() const noexcept { return queue_.hasBeenDeep(); }

  Dispatcher &getDispatcher() noexcept { return dispatcher_; }

  /// For a waiter that has the consumer's lock. Runs commands up to `count` while they suit it, and
  /// says whether there was any.
  bool runOnWaiter(std::uint64_t count) noexcept;

private:
  std::shared_ptr<Epoch> makeEpoch() const;
  Error prepareFor(std::size_t commandBytes);
  void work() noexcept;
  void runNext(std::uint64_t count) noexcept;
  void fail(std::uint64_t count, Error error) noexcept;

  CommandQueue queue_;
  const std::shared_ptr<Timeline> completed_ = std::make_shared<Timeline>();
  const std::shared_ptr<WaiterSlot> waiterSlot_ = std::make_shared<WaiterSlot>(*this);
  Dispatcher dispatcher_{*waiterSlot_};
  std::atomic<bool> failed_{false};
  bool stopped_ = false; ///< Only the worker uses it.
  std::thread worker_;
  alignas(cacheLineBytes) std::mutex epochMutex_;
  std::shared_ptr<Epoch> epoch_;
};

/// The stream whose kernel the calling thread is running, or null. It is the stream on its own
/// thread and on the others that share a launch, but not on threads that a kernel starts itself.
plugin::PlatformStream *getRunningStream() noexcept;

/// While it lives, the calling thread works for `stream`.
class RunningStreamScope {
public:
  explicit RunningStreamScope(plugin::PlatformStream *stream) noexcept;
  RunningStreamScope(const RunningStreamScope &) = delete;
  RunningStreamScope &operator=(const RunningStreamScope &) = delete;
  ~RunningStreamScope();

private:
  plugin::PlatformStream *const previous_;
};

} // namespace streamexecutor::host
