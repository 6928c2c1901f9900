#pragma once

#include "timeline/Stamps.h"

#include <algorithm>
#include <span>
#include <vector>

namespace streamexecutor::detail {

/// Entries in the order of their field `ticket`, which leave from the front. Unlike a deque, it
/// stops allocating once it is large enough.
template <typename Entry> class TicketQueue {
public:
  std::span<Entry> get() noexcept { return std::span(entries_).subspan(first_); }
  std::span<const Entry> get() const noexcept { return std::span(entries_).subspan(first_); }
  /// Those with a later ticket.
  std::span<const Entry> getAfter(Ticket ticket) const noexcept {
    return {std::ranges::upper_bound(get(), ticket, {}, &Entry::ticket), get().end()};
  }
  bool empty() const noexcept { return first_ == entries_.size(); }
  /// Zero if there is none.
  Ticket getLastTicket() const noexcept { return empty() ? 0 : entries_.back().ticket; }

  void add(Entry entry) { entries_.push_back(std::move(entry)); }
  void removeUpTo(Ticket ticket) noexcept {
    for (; !empty() && entries_[first_].ticket <= ticket; ++first_)
      entries_[first_] = {};
    if (2 * first_ >= entries_.size())
      entries_.erase(entries_.begin(), entries_.begin() + std::exchange(first_, 0));
  }

private:
  std::vector<Entry> entries_;
  std::size_t first_ = 0;
};

} // namespace streamexecutor::detail
