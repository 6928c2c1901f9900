#include "queue/StreamImpl.h"

namespace streamexecutor::detail {

void noteOutcome(StreamImpl &stream, Writes writes, Ticket ticket,
                 FailedWrites::Moment queued) noexcept {
  const Ticket completed = stream.getCompleted();
  if (writes.empty())
    return;
  if (stream.errors.getAt(ticket))
    return noteSkipped(stream, writes, queued);
  for (const Write &write : writes)
    if (StampList::Slot *slot = write.memory->stamps.find(&stream))
      stampWrite(*slot, {write.rows.first, write.rows.getEnd()}, ticket, completed);
  if (!stream.isShared() || !stream.backlog.noteWrittenAfterTasks(writes))
    noteWritten(writes, queued);
  // A task that has just failed may have missed those stamps.
  if (stream.errors.getAt(ticket))
    noteSkipped(stream, writes, queued);
}

void noteSkipped(const StreamImpl &stream, Writes writes, FailedWrites::Moment queued) noexcept {
  const std::shared_ptr<const Failure> failure = stream.errors.getFailure();
  // Without an error, another thread has reset the stream meanwhile, and was told of it.
  if (!stream.recorder && failure->get())
    for (const Write &write : writes)
      write.memory->failedWrites.add(write.rows, failure, queued ? queued : FailedWrites::now());
}

void noteWritten(Writes writes, FailedWrites::Moment queued) noexcept {
  for (const Write &write : writes)
    if (!write.memory->failedWrites.isEmpty())
      write.memory->failedWrites.remove(write.rows, queued ? queued : FailedWrites::now());
}

void noteFault(StreamImpl &stream, Ticket lastGood) noexcept {
  constexpr FailedWrites::Moment longAgo = 0;
  const std::shared_ptr<const Failure> failure = stream.errors.getFailure();
  stream.device.allocations.forEach([&](Allocation &allocation) {
    StampList::Slot *const slot = allocation.stamps.find(&stream);
    // The pool may be giving the block a new size, but its capacity stays.
    const std::size_t end = allocation.capacity > 0 ? allocation.capacity : allocation.bytes;
    if (slot && slot->written > lastGood)
      allocation.failedWrites.add(
          Rows::of({slot->writtenBegin, std::min<std::size_t>(slot->writtenEnd, end)}), failure,
          longAgo);
  });
}

} // namespace streamexecutor::detail
