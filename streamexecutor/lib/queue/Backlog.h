#pragma once

#include "queue/Operation.h"
#include "timeline/TicketQueue.h"

#include <deque>

namespace streamexecutor::detail {

/// A stream's host tasks, such as callbacks, the work that is queued behind them, and the worker
/// thread that runs both in order.
///
/// The device is never left waiting on the host, so a callback may block, allocate or compile
/// without deadlock, and its error stops all that follows. Foreign code would overtake a backlog,
/// though. So on a shared stream it has only the tasks, and the plugin holds the stream for each.
class Backlog {
public:
  explicit Backlog(StreamImpl &stream) : stream_(stream) {}

  /// Whether new operations must go through here to stay in order. It changes only under the
  /// Submitter's lock.
  bool isDeferring() const noexcept { return deferring_.load(std::memory_order_acquire); }
  void waitForRoom() noexcept;
  /// Submits the operation. The caller has the Submitter's lock.
  void add(Ticket ticket, Operation &&operation, Writes writes);
  /// On a shared stream the plugin takes work that is behind a task, and that work counts as failed
  /// if the task fails. So this notes its writes as done once the task has succeeded. False if no
  /// task is ahead.
  bool noteWrittenAfterTasks(Writes writes) noexcept;
  /// A stream object that is recycled calls it, since the worker may not have got that far.
  void stopDeferringIfEmpty() noexcept;
  void waitUntilIssued(Ticket ticket) noexcept;
  /// Waits until the plugin has all that is submitted, unless a callback may be in the way, which
  /// could be waiting for the caller.
  void waitUnlessBehindCallback() const noexcept;
  /// Fails if the ticket lies behind a task that an exit has given up on.
  Error refuseIfAbandoned(Ticket ticket) const noexcept;
  /// As the process exits, waits for the tasks up to `end`. It gives up on one that has run past
  /// `deadline`, which moves on with progress, and later waits for that task then fail.
  void waitAtExit(Ticket end, Clock::time_point &deadline) noexcept;

  /// Held by the worker while it queues work in the plugin.
  Mutex issueMutex;

private:
  struct Entry {
    Ticket ticket;
    Operation operation;
    bool held = false; ///< Whether it is a task on a shared stream.
    std::vector<Write> writes{};
    FailedWrites::Moment queued = 0;
    PooledEvent beforeHold{}; ///< With `hold`, for a task on a shared stream.
    SeHold *hold = nullptr;
  };

  struct WriteBehindTask {
    Ticket ticket; ///< The task's.
    Write write;
    FailedWrites::Moment queued;
  };

  bool isFull() const noexcept SE_REQUIRES(mutex_);
  void holdFor(Entry &entry) noexcept;
  void work() noexcept;
  void run(Entry entry) noexcept;
  void runTask(const Entry &entry, TaskOp &task) noexcept;
  void finishHeldTask(Ticket ticket) noexcept;

  StreamImpl &stream_;
  std::atomic<bool> deferring_{false};
  std::atomic<Ticket> lastCallback_{0};
  std::atomic<Ticket> lastWait_{0}; ///< The latest task that waits for another stream.
  std::atomic<Ticket> runningTask_{0};
  std::atomic<Ticket> abandonedTask_{0};

  Mutex mutex_;
  Condition added_;
  Condition issued_;
  std::deque<Entry> entries_ SE_GUARDED_BY(mutex_);
  Ticket lastHeldTask_ SE_GUARDED_BY(mutex_) = 0; ///< Zero once it has run.
  TicketQueue<WriteBehindTask> writesBehindTasks_ SE_GUARDED_BY(mutex_);
  std::size_t ownedBytes_ SE_GUARDED_BY(mutex_) = 0;
  std::size_t issueWaiters_ SE_GUARDED_BY(mutex_) = 0;
  bool hasWorker_ SE_GUARDED_BY(mutex_) = false;
};

/// How long an exit waits for a callback to return.
Clock::time_point getExitDeadline() noexcept;

} // namespace streamexecutor::detail
