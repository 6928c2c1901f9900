/// \file
/// Keeps each allocation's FailedWrites up to date with what becomes of a stream's operations.
#pragma once

#include "memory/Allocation.h"

namespace streamexecutor::detail {

class StreamImpl;

/// The plugin has taken a write, which a fault may yet spoil. `completed` is how far the stream was
/// known to be before it was last seen to have no error.
[[gnu::always_inline]] inline void stampWrite(StampList::Slot &slot, ByteRun bytes, Ticket ticket,
                                              Ticket completed) noexcept {
  constexpr auto relaxed = std::memory_order_relaxed;
  if (slot.written.load(relaxed) > completed) {
    bytes.begin = std::min(bytes.begin, slot.writtenBegin.load(relaxed));
    bytes.end = std::max(bytes.end, slot.writtenEnd.load(relaxed));
  }
  slot.writtenBegin.store(bytes.begin, relaxed);
  slot.writtenEnd.store(bytes.end, relaxed);
  slot.written.store(ticket, std::memory_order_release);
}

[[gnu::always_inline]] inline void stampWholeWrite(StampList::Slot &slot, Ticket ticket) noexcept {
  slot.writtenBegin.store(0, std::memory_order_relaxed);
  slot.writtenEnd.store(SIZE_MAX, std::memory_order_relaxed);
  slot.written.store(ticket, std::memory_order_release);
}

/// For work that has just been issued, run or skipped under `ticket`. It was queued at `queued`, or
/// with zero, just now.
void noteOutcome(StreamImpl &stream, Writes writes, Ticket ticket,
                 FailedWrites::Moment queued = 0) noexcept;
/// For work that is refused or skipped because the stream has failed.
void noteSkipped(const StreamImpl &stream, Writes writes, FailedWrites::Moment queued = 0) noexcept;
/// For work that was done outside any stream's order.
void noteWritten(Writes writes, FailedWrites::Moment queued = 0) noexcept;
/// Some work after `lastGood` has failed in the plugin, which does not say which. So all that it
/// was to write counts as failed. This visits every allocation of the device.
void noteFault(StreamImpl &stream, Ticket lastGood) noexcept;

} // namespace streamexecutor::detail
