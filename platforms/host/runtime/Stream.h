#pragma once

#include "host/runtime/CommandQueue.h"

#include <streamexecutor/plugin/PlatformDevice.h>

#include <thread>

namespace streamexecutor::host {

/// A queue, and a thread that runs its commands in order. The thread starts with the first command
/// and sleeps when there is none.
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

private:
  Error prepareFor(std::size_t commandBytes);
  void work() noexcept;
  void fail(std::uint64_t count, Error error) noexcept;

  CommandQueue queue_;
  const std::shared_ptr<Timeline> completed_ = std::make_shared<Timeline>();
  std::atomic<bool> failed_{false};
  bool stopped_ = false; ///< Only the worker uses it.
  std::thread worker_;
  alignas(cacheLineBytes) std::mutex epochMutex_;
  std::shared_ptr<Epoch> epoch_;
};

/// The stream whose kernel the calling thread is running, or null. It is the stream on its own
/// thread and on the workers that share a launch, but not on threads that a kernel starts itself.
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
