/// \file
/// A stream inside the core.
///
/// Every operation takes the next ticket, and three counters follow it: *submitted* by a caller,
/// *issued* to the plugin, known to be *completed*. Usually the caller issues it at once. Behind a
/// host task, such as a callback, it waits in the backlog instead, and the stream's worker thread
/// issues it after the task. The device is then never left waiting on the host, so a callback may
/// block, allocate or compile without deadlock, and its error stops all that follows.
///
/// Foreign code queues work past the backlog, so a stream whose native handle is out is held in the
/// plugin instead while a task runs.
///
/// Locks, in order: turn_ or pluginMutex_ (poll holds the second and tries the first), then mutex_.
#pragma once

#include "memory/HostStaging.h"
#include "stream/EventPool.h"
#include "stream/Failure.h"
#include "stream/Operation.h"

#include <streamexecutor/PackedKernelArgumentArray.h>

#include <condition_variable>
#include <deque>
#include <mutex>
#include <shared_mutex>
#include <span>

namespace streamexecutor::detail {

struct Allocation;
class GraphBranch;
class Registration;
struct BlockAndGrid;

/// The host task that this thread is running, if any.
extern constinit thread_local Stamp currentTask [[gnu::tls_model("initial-exec")]];

/// The memory that an operation names.
struct Uses {
  std::span<Allocation *const> memory{};
  std::span<Registration *const> host{};
  /// For a graph: the user's call, if the operation does not show it, and whether an operation of
  /// that call came just before. An emulated fill is several copies.
  std::string_view call{};
  bool continuesCall = false;
};

/// How long an exit waits for a callback to return.
std::chrono::steady_clock::time_point getExitDeadline() noexcept;

class alignas(64) StreamImpl {
public:
  /// Past either limit of the backlog, a caller that is not a callback waits.
  static constexpr std::size_t maxBacklogOperations = std::size_t{1} << 16;
  static constexpr std::size_t maxBacklogBytes = std::size_t{256} << 20;

  /// A stream that `open` will start, or one that records into `branch`.
  explicit StreamImpl(DeviceImpl &owner, std::unique_ptr<GraphBranch> branch = nullptr);
  ~StreamImpl();

  void open(SeStream *handle, bool foreign);
  /// Destroys the plugin's stream. All work is complete.
  void close() noexcept;
  SeStream *getHandle() const noexcept { return handle_; }
  /// Tells this stream from those that had the object before, and from all others.
  std::uint64_t getSerial() const noexcept { return serial_; }

  /// \name Submitting (Submission.cpp)
  /// @{
  class Submission;
  void submit(Operation &&operation, const Uses &uses = {});
  /// The launch path. False, with nothing queued, unless the launch is good and can be issued now.
  bool tryLaunch(const KernelImpl &kernel, const BlockAndGrid &shape,
                 const PackedKernelArgumentArrayBase &arguments) noexcept;
  /// Makes this stream wait for work that a new allocation inherited, and gives it a stamp slot.
  void prepare(Allocation &allocation);
  /// From now on, foreign code may queue work on the plugin's stream.
  Error shareWithForeignCode() noexcept;
  bool isShared() const noexcept { return shared_.load(std::memory_order_relaxed); }
  /// Whether someone else owns the plugin's stream, and may destroy it once we have let go.
  bool isForeign() const noexcept { return foreign_; }
  std::uint64_t getLaunchCount() const noexcept { return launches_; }
  /// @}

  /// \name Errors
  /// @{
  /// Skips what is submitted from now on.
  void fail(const Error &error) noexcept {
    if (error)
      failAfter(error, submitted_, Failure::Cause::RefusedCall);
  }
  void failAfter(const Error &error, Ticket ticket,
                 Failure::Cause cause = Failure::Cause::FailedWork) noexcept;
  bool hasFailed() const noexcept { return (detours_.load(std::memory_order_acquire) & Failed); }
  std::shared_ptr<Failure> getFailure() const noexcept;
  Error getStatus() const noexcept { return hasFailed() ? getFailure()->get() : Error::success(); }
  Error reset();
  /// @}

  /// \name Progress (Progress.cpp)
  /// @{
  /// A ticket that covers all work queued so far, foreign work too.
  Ticket getEnd() const noexcept {
    const Ticket own = submitted_.load(std::memory_order_acquire); // First: see `close`.
    return own + isShared();
  }
  /// What is known already. Calls no plugin.
  bool isComplete(Ticket ticket) const noexcept {
    return completed_.load(std::memory_order_acquire) >= ticket;
  }
  bool isIssued(Ticket ticket) const noexcept {
    return issued_.load(std::memory_order_acquire) >= ticket;
  }
  /// A ticket for the library's own work. At exit, a foreign stream's owner may have destroyed it.
  Ticket getOwnEnd() const noexcept { return submitted_; }
  /// Whether progress depends on the host, and so perhaps on the caller.
  bool hasPendingTask() const noexcept { return !isComplete(lastTask_); }
  /// Asks the plugin, without waiting. Becomes true if it is called again and again.
  bool poll(Ticket ticket) noexcept;
  /// Whether all work is done. On a shared stream it may take a millisecond to find out.
  bool pollEnd() noexcept;
  /// These fail only if the caller is a task that would wait for itself.
  Error wait(Ticket ticket) noexcept;
  Error waitUntilIssued(Ticket ticket) noexcept;
  /// Waits for the library's own work as the process exits. It gives up on a task that has run past
  /// `deadline`, which moves on with progress, and later waits for that task then fail.
  void waitAtExit(std::chrono::steady_clock::time_point &deadline) noexcept;
  /// Takes note that the plugin has finished `ticket`, with this outcome.
  void observe(Ticket ticket, const Error &outcome) noexcept;
  /// @}

  DeviceImpl &device;
  const std::unique_ptr<GraphBranch> recording; ///< Null on a real stream.
  HostStaging staging;
  StreamImpl *nextInRegistry = nullptr;
  StreamImpl *nextFree = nullptr;

private:
  /// Reasons why an operation cannot simply go to the plugin.
  enum Detour : std::uint8_t { Failed = 1, Deferring = 2, Recording = 4, Observed = 8 };

  struct Entry {
    Ticket ticket;
    Operation operation;
    PooledEvent beforeHold{}; ///< With `hold`, for a task on a shared stream.
    SeHold *hold = nullptr;
  };
  struct Fence {
    Ticket ticket;
    PooledEvent event;
  };

  Error issueWatched(const Operation &operation) noexcept;
  Error refuseEndlessWait(Ticket ticket) const noexcept;
  void takeEmptyTicket(Ticket ticket) noexcept;
  void addFence() noexcept;
  void waitForPlugin(Ticket ticket) noexcept;
  void waitForWorker(Ticket ticket) noexcept;

  // Backlog.cpp
  void waitForRoom() noexcept;
  void defer(Ticket ticket, Operation &&operation);
  void holdFor(Entry &entry) noexcept;
  void work() noexcept;
  void runTask(Entry &entry) noexcept;
  void runDeferred(const Entry &entry) noexcept;
  void endDeferralIfCaughtUp() noexcept;

  /// Orders submissions, and while nothing is deferred, calls that queue in the plugin.
  SpinLock turn_;
  std::atomic<std::uint8_t> detours_{0};
  std::atomic<bool> shared_{false};
  bool foreign_ = false;
  SeStream *handle_ = nullptr;
  std::atomic<Ticket> submitted_{0};
  std::atomic<Ticket> issued_{0};
  std::atomic<std::uint64_t> launches_{0};

  alignas(64) std::atomic<Ticket> completed_{0};
  std::atomic<Ticket> lastTask_{0};
  std::atomic<Ticket> runningTask_{0};
  std::atomic<Ticket> abandonedTask_{0};

  std::atomic<std::uint64_t> serial_{0};

  /// Held by the worker while it issues, and guards the fences.
  std::mutex pluginMutex_;
  std::vector<Fence> fences_;
  /// Shared by those who wait in the plugin, so that `close` does not pull the stream from them.
  std::shared_mutex handleMutex_;

  mutable std::mutex mutex_;
  std::condition_variable progress_; ///< Issued or completed grew, or the backlog shrank.
  std::condition_variable workArrived_;
  std::shared_ptr<Failure> failure_;
  std::deque<Entry> backlog_;
  std::size_t backlogBytes_ = 0;
  std::size_t issueWaiters_ = 0;
  bool workerRunning_ = false;
};

/// One turn at a stream: it fixes the next operation's ticket, and holds other callers back until
/// `commit` or its end.
class StreamImpl::Submission {
public:
  Submission(StreamImpl &stream, const Uses &uses);

  /// The stream has failed, so only an event's record will have any effect.
  bool isSkipped() const noexcept { return skipped_; }
  Ticket getTicket() const noexcept { return ticket_; }
  /// Ends the turn. What is left of `operation` dies with the caller, outside the lock.
  void commit(Operation &&operation);

private:
  StreamImpl &stream_;
  const Uses uses_;
  std::unique_lock<SpinLock> turn_;
  Ticket ticket_ = 0;
  bool skipped_ = false;
};

} // namespace streamexecutor::detail
