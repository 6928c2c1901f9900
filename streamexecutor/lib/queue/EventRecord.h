#pragma once

#include "queue/Operation.h"
#include "timeline/Failure.h"

namespace streamexecutor::detail {

/// One thenRecordEvent. Waiters hold the record, so recording the Event again does not move them.
class EventRecord : public std::enable_shared_from_this<EventRecord> {
public:
  EventRecord(StreamImpl &recordedOn, Ticket at, Ticket lastDownload) noexcept;

  /// The stream's half: hand the record, or another stream's wait for it, to the plugin.
  Error issueRecord() noexcept;
  Error issueWait(SeStream *waiter, PassesError passesError) const noexcept;

  Expected<bool> query() const noexcept;
  /// Past the deadline it gives TimedOut.
  Error wait(Clock::time_point deadline = noDeadline,
             PassesError passesError = PassesError::Yes) const noexcept;
  /// Whether the plugin says that it is done, with any outcome. It takes no lock of the stream.
  bool hasPassed() const noexcept;
  /// Whether a stream of this device can wait for it without the host.
  bool canWaitOnDevice(const MemoryDevice &device) const noexcept;
  /// The error that the core knows the stream to have had at this point.
  Error getInheritedError() const noexcept { return failure_->getAt(ticket); }
  /// Valid once the record is issued, and empty if the plugin refused it.
  const PooledEvent &getEvent() const noexcept { return event_; }

  StreamImpl &stream;
  const Ticket ticket;

private:
  Error finish(const Error &outcome) const noexcept;

  const Ticket lastDownload_;
  const std::shared_ptr<const Failure> failure_;
  PooledEvent event_;
};

std::shared_ptr<EventRecord> queueRecord(StreamImpl &stream);
/// Makes later work on `stream`, of any device, wait for the record.
void queueWait(StreamImpl &stream, const std::shared_ptr<EventRecord> &record,
               PassesError passesError = PassesError::Yes);

/// What an Event handle shares.
class EventImpl {
public:
  explicit EventImpl(MemoryDevice &owner) noexcept : device(owner) {}

  /// Null if it was never recorded, and an error if there was no memory for the latest record.
  using Latest = Expected<std::shared_ptr<EventRecord>>;
  Latest getLatest() const noexcept {
    const Lock lock(lock_);
    return latest_;
  }
  /// Queues a record on `stream`, which is of this device.
  Error record(StreamImpl &stream) noexcept;

  MemoryDevice &device;

private:
  mutable SpinLock lock_;
  Latest latest_ SE_GUARDED_BY(lock_) = nullptr;
};

} // namespace streamexecutor::detail
