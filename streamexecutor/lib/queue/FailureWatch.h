/// \file
/// Finds the failures of kernels that cannot stop their stream: assertions on OpenCL, and the
/// arrays' indices that are out of range.
///
/// Such a kernel writes the stream's FailureRecord, unless an earlier one has. A copy of the record
/// is queued behind each launch, and read when the stream is known to have passed it. So nothing
/// waits, and the first copy that is not zero shows which launch failed.
///
/// A BadIndex describes itself, so all launches that check indices share one copy. It is put off
/// until something could show that they are done: an event, a fence or a wait.
#pragma once

#include "code/opencl/HiddenArguments.h"
#include "compiler/OpenClAbi.h"
#include "driver/EventPool.h"
#include "timeline/TicketQueue.h"

namespace streamexecutor::detail {

class StreamImpl;

class FailureWatch {
public:
  explicit FailureWatch(StreamImpl &stream) noexcept : stream_(stream) {}

  /// These three are for the thread that issues a launch: before it, as its argument, and after it.
  Error prepare();
  SeMemory *const &getRecord() const noexcept { return record_; }
  Error fetchReport(std::shared_ptr<const HiddenArguments> kernel);

  /// For the thread that issues work, ahead of any that may write a BadIndex to the record.
  Error watchIndices() noexcept;
  /// Whether a launch up to `ticket` is still without its copy.
  bool owesCopy(Ticket ticket) const noexcept {
    return owedFrom_.load(std::memory_order_acquire) <= ticket;
  }
  /// Queues the copy that was put off, if any. No other thread may be queuing work on the stream.
  void queueOwedCopy() noexcept;

  /// The plugin has finished `ticket`. Fails the stream if a launch up to there has failed.
  void check(Ticket ticket) noexcept {
    if (isUsed_.load(std::memory_order_acquire)) [[unlikely]]
      checkReports(ticket);
  }
  /// Whether a launch up to `ticket` may have failed without the stream knowing.
  bool hasUnread(Ticket ticket) const noexcept;
  /// Forgets any failure. All work is complete.
  void clear() noexcept;

private:
  using Record = compiler::FailureRecord;
  static constexpr Ticket never = ~Ticket{0};
  struct Report {
    Ticket ticket;
    std::shared_ptr<const HiddenArguments> kernel; ///< Null if the copy is a BadIndex.
    Record *copy;
  };

  Error addCopies();
  Record *addReport(std::shared_ptr<const HiddenArguments> kernel);
  Error queueCopy(Record *copy) noexcept;
  Error dropPassedReports();
  void checkReports(Ticket ticket) noexcept;
  /// The first up to `ticket` that shows a failure, or null. The plugin has finished `ticket`.
  const Report *findFailure(Ticket ticket) const noexcept SE_REQUIRES(lock_);
  void dropUpTo(Ticket ticket) noexcept SE_REQUIRES(lock_);
  Error describe(const Report &report) const;

  StreamImpl &stream_;
  std::atomic<bool> isUsed_{false};
  std::atomic<Ticket> owedFrom_{never}; ///< The first launch that `owedCopy_` is for.

  // The issuing thread's. Streams are recycled, so the memory is never freed.
  SeMemory *record_ = nullptr;
  bool isZeroed_ = false;
  const Record *zero_ = nullptr;
  Record *owedCopy_ = nullptr;
  std::vector<Record *> blocks_;
  PooledEvent checkpoint_;
  Ticket checkpointTicket_ = 0; ///< It is complete once the checkpoint is.

  mutable Mutex lock_;
  TicketQueue<Report> reports_ SE_GUARDED_BY(lock_);
  std::vector<Record *> spareCopies_ SE_GUARDED_BY(lock_); ///< It has room for all.
};

} // namespace streamexecutor::detail
