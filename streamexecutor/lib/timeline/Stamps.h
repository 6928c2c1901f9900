/// \file
/// How the core knows what queued work still needs. Each stream numbers its operations with
/// tickets, and an operation stamps its stream and ticket on the memory that it names.
#pragma once

#include <atomic>
#include <cstdint>

namespace streamexecutor::detail {

class Timeline;
using Ticket = std::uint64_t;

/// A point in a stream. Streams are recycled and never destroyed, and their tickets only grow, so a
/// stamp never dangles.
struct Stamp {
  Timeline *timeline = nullptr;
  Ticket ticket = 0;

  bool operator==(const Stamp &) const = default;
  /// As for a StampList with only this one.
  template <typename Visit> void forEach(Visit &&visit) const { visit(*this); }
};

/// The latest ticket of each stream that has used an object. A stream claims a slot once, and from
/// then on stamps with a plain store, so several streams stamp at once without a lock.
class StampList {
public:
  struct Slot {
    std::atomic<Timeline *> timeline{nullptr};
    std::atomic<Ticket> ticket{0};
    std::atomic<Slot *> next{nullptr};
    /// The latest write that the plugin has taken, and the bytes from the first to the last of all
    /// those that were pending with it.
    std::atomic<Ticket> written{0};
    std::atomic<std::size_t> writtenBegin{0};
    std::atomic<std::size_t> writtenEnd{0};
  };

  StampList() = default;
  StampList(const StampList &) = delete;
  ~StampList() {
    for (Slot *slot = first_.next; slot;) {
      const Slot *const last = slot;
      slot = slot->next;
      delete last;
    }
  }

  Slot *find(const Timeline *timeline) noexcept {
    Slot *slot = &first_;
    while (slot && slot->timeline.load(std::memory_order_relaxed) != timeline)
      slot = slot->next.load(std::memory_order_acquire);
    return slot;
  }

  /// The stream's slot, which is added if need be.
  Slot &claim(Timeline *timeline) {
    if (Slot *own = find(timeline))
      return *own;
    for (Slot *slot = &first_;; slot = slot->next) {
      Timeline *owner = nullptr;
      if (slot->timeline.compare_exchange_strong(owner, timeline) || owner == timeline)
        return *slot;
      if (Slot *none = nullptr; !slot->next) {
        auto *added = new Slot;
        if (!slot->next.compare_exchange_strong(none, added))
          delete added;
      }
    }
  }

  /// Whether `test` holds for every stamp. Stops at the first for which it does not.
  template <typename Test> bool all(Test &&test) const {
    for (const Slot *slot = &first_; slot; slot = slot->next.load(std::memory_order_acquire)) {
      const Stamp stamp{slot->timeline.load(std::memory_order_acquire),
                        slot->ticket.load(std::memory_order_acquire)};
      if (stamp.timeline && !test(stamp))
        return false;
    }
    return true;
  }

  template <typename Visit> void forEach(Visit &&visit) const {
    all([&](const Stamp &stamp) {
      visit(stamp);
      return true;
    });
  }

  /// Frees every slot but that of `kept`. Nothing else may be using the object.
  void clearExcept(const Timeline *kept) noexcept {
    for (Slot *slot = &first_; slot; slot = slot->next.load(std::memory_order_relaxed)) {
      if (slot->timeline.load(std::memory_order_relaxed) != kept) {
        slot->timeline.store(nullptr, std::memory_order_relaxed);
        slot->ticket.store(0, std::memory_order_relaxed);
        slot->written.store(0, std::memory_order_relaxed);
      }
    }
  }

private:
  Slot first_;
};

} // namespace streamexecutor::detail
