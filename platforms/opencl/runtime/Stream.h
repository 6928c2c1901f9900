/// \file
/// Streams, which are in-order command queues.
#pragma once

#include "opencl/runtime/Event.h"
#include "opencl/runtime/Flusher.h"
#include "opencl/runtime/QueuePool.h"

namespace streamexecutor::opencl {

class Stream final : public plugin::PlatformStream {
public:
  static Stream &from(plugin::PlatformStream &stream) { return static_cast<Stream &>(stream); }

  Stream(const Context &context, Flusher &flusher, QueuePool &clockQueues, SharedQueue queue)
      : state_(context.workarounds.waitsForFlush ? State::Unwatched : State::Unflushed),
        queue_(std::move(queue)), context_(context), flusher_(flusher), clockQueues_(clockQueues) {}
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

  /// Drivers queue without limit. So every so often this puts a marker, the checkpoint, on the
  /// queue, and waits for the one before.
  Error countCommand() {
    if (++commands_ % commandsPerCheckpoint == 0) [[unlikely]]
      return waitForLastCheckpoint();
    return Error::success();
  }

  Error copySvm(void *destination, const void *source, std::size_t bytes) {
    return enqueue("clEnqueueSVMMemcpy", context_.svm->copy, CL_FALSE, destination, source, bytes);
  }

  static constexpr std::size_t scratchBytes = 4096;
  /// A buffer that only this stream's commands use.
  Expected<cl_mem> getScratch();

  Error record(Event &event);
  /// Makes later work wait for `event`, which cannot complete until `holds` are released.
  Error waitFor(cl_event event, const PendingHolds &holds);

  /// For the flusher: whether there is work to flush. If not, it must stop watching this stream.
  bool takeUnflushed();
  void flush();

private:
  enum class State : std::uint8_t { Unwatched, Flushed, Unflushed };

  static constexpr std::uint32_t commandsPerCheckpoint = 2048;

  void markUnflushed();
  Error waitForLastCheckpoint();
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
  Owned<cl_mem> scratch_;
  Event checkpoint_{context_, false};
  PendingHolds holds_;
};

} // namespace streamexecutor::opencl
