/// \file
/// Spreads a range over the cores, on oneTBB's threads.
#pragma once

#include <cstdint>
#include <memory>

namespace streamexecutor::host {

class WaiterSlot;

enum class Split {
  /// One piece for each core, the same each time, so that data stays in its cache. It costs least,
  /// but the caller spins until all are done.
  Brief,
  /// The same, for code that may also run on a thread that waits for the stream.
  BriefSelfContained,
  /// One piece for each core.
  Even,
  /// Idle cores take pieces from busy ones.
  Balanced
};

using RangeFunction = void (*)(const void *context, std::uint64_t begin, std::uint64_t end);

unsigned getCoreCount();

/// Hands one stream's jobs to a worker pool or to oneTBB's scheduler. Only the thread that is
/// running the stream's commands may use it.
class Dispatcher {
public:
  explicit Dispatcher(WaiterSlot &waiter) noexcept;
  ~Dispatcher();

  void run(std::uint64_t count, Split split, RangeFunction function, const void *context);
  bool hasAllWorkers() const noexcept;

private:
  struct Threads;

  void dispatch(std::uint64_t count, Split split, RangeFunction function, const void *context);

  WaiterSlot &waiter_;
  std::unique_ptr<Threads> threads_; ///< Made for the first job.
};

/// That of the stream whose command the calling thread is running.
Dispatcher &getDispatcher() noexcept;

/// Calls `body(begin, end)`, which must not throw, for pieces that cover [0, count).
template <typename Body> void runInParallel(std::uint64_t count, Split split, const Body &body) {
  const RangeFunction call = [](const void *context, std::uint64_t begin, std::uint64_t end) {
    (*static_cast<const Body *>(context))(begin, end);
  };
  getDispatcher().run(count, split, call, &body);
}

} // namespace streamexecutor::host
