#pragma once

#include "memory/Rows.h"
#include "support/RangeMap.h"
#include "timeline/TicketQueue.h"

namespace streamexecutor::detail {

/// The host memory that a stream's pending operations will write. Not thread-safe.
class PendingRanges {
public:
  std::size_t size() const noexcept { return ranges_.get().size(); }
  Ticket getLastTicket() const noexcept { return ranges_.getLastTicket(); }

  void add(const Rows &rows, Ticket ticket) {
    if (unindexed_ > 0 && ranges_.get().back().rows == rows) {
      ranges_.get().back().ticket = ticket;
    } else {
      ranges_.add({ticket, rows});
      ++unindexed_;
    }
  }

  void removeUpTo(Ticket ticket) noexcept {
    ranges_.removeUpTo(ticket);
    unindexed_ = std::min(unindexed_, size());
    // The index keeps what has left the list, so start again once that is most of it.
    if (indexed_ > 2 * size()) {
      index_.clear();
      indexed_ = 0;
      unindexed_ = size();
    }
  }

  /// The last ticket that writes part of `rows`, or zero.
  Ticket findLast(const Rows &rows) {
    if (unindexed_ > maxUnindexed) {
      for (; unindexed_ > 0; --unindexed_, ++indexed_) {
        const Range &range = ranges_.get().last(unindexed_).front();
        for (std::size_t row = 0; row < range.rows.getCount(); ++row)
          index_.assign(range.rows.getRow(row), range.ticket);
      }
    }
    Ticket last = 0;
    for (std::size_t row = 0; row < rows.getCount() && !index_.empty(); ++row)
      index_.forEach(rows.getRow(row), [&](Ticket ticket) { last = std::max(last, ticket); });
    for (const Range &range : ranges_.get().last(unindexed_))
      last = range.rows.overlaps(rows) ? range.ticket : last;
    return ranges_.empty() || last < ranges_.get().front().ticket ? 0 : last;
  }

private:
  struct Range {
    Ticket ticket;
    Rows rows;
  };
  /// A few ranges are quicker to scan than to index, and need no heap.
  static constexpr std::size_t maxUnindexed = 32;

  TicketQueue<Range> ranges_;
  RangeMap<Ticket> index_;
  std::size_t indexed_ = 0;   ///< How many ranges have gone into the index.
  std::size_t unindexed_ = 0; ///< How many at the end of the list have not.
};

} // namespace streamexecutor::detail
