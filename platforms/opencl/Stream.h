/// \file
/// Streams, which are in-order command queues, and events, which are markers on them.
#pragma once

#include "Context.h"
#include "Flusher.h"
#include "QueuePool.h"

#include <atomic>
#include <vector>

namespace streamexecutor::opencl {

/// The holds that some work waits for; each flag is set when its hold is released. Kept only for a
/// serial driver, which must not be asked to run work that is held.
class Gates {
public:
  using Gate = std::shared_ptr<std::atomic<bool>>;

  void add(const Gate &gate);
  void add(const Gates &other);
  bool areOpen() const;
  void waitUntilOpen() const;

private:
  std::vector<Gate> gates_;
};

class Event final : public plugin::PlatformEvent {
public:
  static Event &from(plugin::PlatformEvent &event) { return static_cast<Event &>(event); }

  Event(const Context &context, bool timed) : timed(timed), context_(context) {}
  ~Event() override;

  Expected<bool> query() const;
  Error wait() const;

  const bool timed;
  Owned<cl_event> marker; ///< The latest record.
  Gates gates;

private:
  const Context &context_;
};

class Stream final : public plugin::PlatformStream {
public:
  static Stream &from(plugin::PlatformStream &stream) { return static_cast<Stream &>(stream); }

  Stream(const Context &context, Flusher &flusher, QueuePool &clockQueues, SharedQueue queue)
      : state_(context.needsFlush ? State::Unwatched : State::Unflushed), queue_(std::move(queue)),
        context_(context), flusher_(flusher), clockQueues_(clockQueues) {}
  ~Stream() override;

  cl_command_queue getQueue() const { return queue_.get(); }
  const SharedQueue &getSharedQueue() const { return queue_; }

  /// Calls a clEnqueue... function with this queue, `arguments` and no events.
  template <typename Enqueue, typename... Arguments>
  Error enqueue(const char *call, Enqueue function, Arguments... arguments) {
    return noteEnqueued(call, function(getQueue(), arguments..., 0, nullptr, nullptr));
  }

  /// Must follow any other call that puts a command on the queue.
  [[gnu::always_inline]] Error noteEnqueued(const char *call, cl_int status) {
    if (status != CL_SUCCESS) [[unlikely]]
      return makeError(status, call);
    if (state_.load() != State::Unflushed) [[unlikely]]
      markUnflushed();
    return countCommand();
  }

  /// Drivers queue without limit, so this waits when the host has run far ahead of the device.
  Error countCommand() {
    if (++commands_ % commandsPerMilestone == 0) [[unlikely]]
      return passMilestone();
    return Error::success();
  }

  Error copySvm(void *destination, const void *source, std::size_t bytes) {
    return enqueue("clEnqueueSVMMemcpy", context_.svm->copy, CL_FALSE, destination, source, bytes);
  }

  Error record(Event &event);
  /// Makes later work wait for `event`, which is behind `gates`.
  Error waitFor(cl_event event, const Gates &gates);

  /// For the flusher: whether there is work to flush. If not, it must stop watching this stream.
  bool takeUnflushed();
  void flush();

private:
  enum class State : std::uint8_t { Unwatched, Flushed, Unflushed };

  static constexpr std::uint32_t commandsPerMilestone = 2048;

  void markUnflushed();
  Error passMilestone();
  Expected<Owned<cl_event>> takeTimeAfter(cl_event marker);

  /// Where no flush is needed this stays Unflushed, so the flusher never hears of the stream.
  std::atomic<State> state_;
  std::uint32_t commands_ = 0;
  SharedQueue queue_;
  const Context &context_;
  Flusher &flusher_;
  QueuePool &clockQueues_;
  /// Takes the times of timed events. Profiling the main queue would slow every launch.
  SharedQueue clockQueue_;
  Owned<cl_mem> clockTarget_;
  Event milestone_{context_, false};
  Gates gates_;
};

} // namespace streamexecutor::opencl
