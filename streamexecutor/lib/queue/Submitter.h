#pragma once

#include "queue/Operation.h"
#include "queue/WaitGraph.h"

#include <streamexecutor/PackedKernelArgumentArray.h>

namespace streamexecutor::detail {

struct BlockAndGrid;

/// The way into a stream. It gives each operation the next ticket, stamps that on the memory that
/// the operation names, and passes it to the plugin, the backlog or the recorder.
class Submitter {
public:
  explicit Submitter(StreamImpl &stream) noexcept : stream_(stream) {}

  void submit(Operation &&operation, const Uses &uses = {});
  /// Submits a task that waits for a point of another stream, whatever its outcome.
  void submitWait(Stamp awaited);
  /// The same for any operation that waits.
  void submitWait(Operation &&operation, Awaited awaited);
  /// The launch path, in Launch.h. False, with nothing queued, unless the launch is good and can be
  /// issued now. The caller passes the stream, which saves loading it.
  inline bool tryLaunch(StreamImpl &stream, const KernelImpl &kernel, const BlockAndGrid &shape,
                        const PackedKernelArgumentArrayBase &arguments,
                        const ArgumentPart *parts) noexcept;
  /// Makes the stream wait for work that a new allocation inherited, and gives it a stamp slot.
  void prepare(Allocation &allocation);
  /// From now on, foreign code may queue work on the plugin's stream.
  Error shareWithForeignCode() noexcept;
  /// Submits an operation that does nothing, if `ticket` lies past the last one. Stamps for foreign
  /// work do.
  void skipTo(Ticket ticket) noexcept SE_REQUIRES(lock);
  std::uint64_t getLaunchCount() const noexcept { return launches_; }

  /// Orders submissions, and while the backlog is empty, all calls that queue work in the plugin.
  SpinLock lock;

private:
  friend class Submission;
  void countLaunches(std::uint64_t count) noexcept SE_REQUIRES(lock) {
    launches_.store(launches_.load(std::memory_order_relaxed) + count, std::memory_order_relaxed);
  }

  StreamImpl &stream_;
  std::atomic<std::uint64_t> launches_{0};
};

/// `submit` in two steps, for an operation that needs its ticket before it can be made. Other
/// callers wait from the constructor until `commit` or the destructor.
class Submission {
public:
  Submission(StreamImpl &stream, const Uses &uses);

  /// The stream has failed, so only an event's record will have any effect.
  bool isSkipped() const noexcept { return skipped_; }
  Ticket getTicket() const noexcept { return ticket_; }
  /// What is left of `operation` dies with the caller, outside the lock.
  void commit(Operation &&operation);

private:
  StreamImpl &stream_;
  const Uses uses_;
  std::unique_lock<SpinLock> lock_;
  Ticket ticket_ = 0;
  bool skipped_ = false;
};

} // namespace streamexecutor::detail
