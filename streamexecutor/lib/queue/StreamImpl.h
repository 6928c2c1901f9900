/// \file
/// A stream inside the core. It is a Timeline, which these parts move forward:
///
///     Submitter    gives each operation its ticket, and usually issues it to the plugin at once
///     Backlog      keeps host tasks and the work behind them, and runs them on a worker thread
///     Progress     learns what is complete, by asking the plugin or by waiting
///     ErrorState   keeps the first error, and so decides what is skipped
///     FailureWatch finds the failures of kernels that cannot stop the stream themselves
///     Dependencies lists its waits for other streams, so that a cycle can be found
///     HostStaging  passes copies of plain host memory through a ring
///
/// Each part has its own locks. The Submitter's is taken before any other, or else only tried.
#pragma once

#include "queue/Backlog.h"
#include "queue/ErrorState.h"
#include "queue/FailureWatch.h"
#include "queue/HostStaging.h"
#include "queue/Interfaces.h"
#include "queue/Progress.h"
#include "queue/Submitter.h"
#include "queue/WaitGraph.h"

namespace streamexecutor::detail {

class StreamImpl final : public Timeline {
public:
  /// A stream that `open` will start. `watcher` may be null.
  StreamImpl(MemoryDevice &owner, Observer *watcher) : device(owner), observer(watcher) {}
  /// A stream whose work is recorded instead of run. It shares its error with other branches.
  StreamImpl(MemoryDevice &owner, std::unique_ptr<Recorder> branch,
             std::shared_ptr<Failure> failure)
      : device(owner), recorder(std::move(branch)) {
    errors.restart(std::move(failure));
  }

  void open(SeStream *handle, bool foreign);
  /// Destroys the plugin's stream. All work is complete.
  void close() noexcept;
  /// Waits for all work, then returns the error and clears it.
  Error reset();

  SeStream *getHandle() const noexcept { return handle_; }
  /// Tells this stream from those that had the object before, and from all others.
  std::uint64_t getSerial() const noexcept { return serial_; }
  /// Whether someone else owns the plugin's stream, and may destroy it once we have let go.
  bool isForeign() const noexcept { return foreign_; }

  /// Skips what is submitted from now on, unless `error` is a success.
  void fail(const Error &error) noexcept {
    errors.failAfter(error, getSubmitted(), Failure::Cause::RefusedCall);
  }
  void failAfter(const Error &error, Ticket ticket) noexcept override {
    errors.failAfter(error, ticket, Failure::Cause::FailedWork);
  }
  /// Has the plugin hand over what it holds back, and learns whether its driver refused any.
  void flushPlugin() noexcept;
  bool poll(Ticket ticket) noexcept override { return progress.poll(ticket); }
  Error wait(Ticket ticket) noexcept override { return progress.wait(ticket, noDeadline); }
  bool dependsOnCaller(Ticket ticket) noexcept override {
    return static_cast<bool>(BlockingWait({this, ticket}, /*hasTimeout=*/true).getRefusal());
  }

  /// Hands an operation to the plugin, through the observer if there is one.
  Error issue(const Operation &operation) noexcept {
    return observer ? observer->issue(*this, operation) : issueToPlugin(*this, operation);
  }
  /// Work of size zero does nothing, but stays a step of a graph, which an update may give work.
  Error addEmptyCall(std::string_view name) {
    return recorder ? recorder->addEmpty(name) : Error::success();
  }

  MemoryDevice &device;
  Observer *const observer = nullptr;
  const std::unique_ptr<Recorder> recorder; ///< Null on a stream that runs its work.
  Submitter submitter{*this};
  ErrorState errors;
  Backlog backlog{*this};
  Progress progress{*this};
  Dependencies dependencies;
  HostStaging staging{*this};
  FailureWatch failureWatch{*this};
  Mutex borrowMutex; ///< Held to use a wrapped stream without a handle. Its drop waits for that.
  const AllocationRef nullMemory = allocateEmpty(device); ///< What a `nullptr` argument names.
  StreamImpl *nextUnused = nullptr;                       ///< For the StreamRegistry.

private:
  void forgetWork() noexcept;

  // These change only while nobody has a handle to the stream.
  std::atomic<SeStream *> handle_{nullptr};
  std::atomic<std::uint64_t> serial_{0};
  bool foreign_ = false;
};

} // namespace streamexecutor::detail
