/// \file
/// How the core knows what queued work still needs. Each stream numbers its operations with
/// tickets, and an operation stamps its stream and ticket on the memory that it names.
#pragma once

#include <atomic>
#include <cstdint>

namespace streamexecutor::detail {

class StreamImpl;
using Ticket = std::uint64_t;

/// A point in a stream. Streams are recycled and never destroyed, and their tickets only grow, so a
/// stamp never dangles.
struct Stamp {
  StreamImpl *stream = nullptr;
  Ticket ticket = 0;

  bool operator==(const Stamp &) const = default;
};

/// The latest ticket of each stream that has used an object. A stream claims a slot once, and from
/// then on stamps with a plain store, so several streams stamp at once without a lock.
class StampList {
public:
  struct Slot {
    std::atomic<StreamImpl *> stream{nullptr};
    std::atomic<Ticket> ticket{0};
    std::atomic<Slot *> next{nullptr};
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

  Slot *find(const StreamImpl *stream) noexcept {
    Slot *slot = &first_;
    while (slot && slot->stream.load(std::memory_order_relaxed) != stream)
      slot = slot->next.load(std::memory_order_acquire);
    return slot;
  }

  /// The stream's slot, which is added if need be.
  Slot &claim(StreamImpl *stream) {
    if (Slot *own = find(stream))
      return *own;
    for (Slot *slot = &first_;; slot = slot->next) {
      StreamImpl *owner = nullptr;
      if (slot->stream.compare_exchange_strong(owner, stream) || owner == stream)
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
      const Stamp stamp{slot->stream.load(std::memory_order_acquire),
                        slot->ticket.load(std::memory_order_acquire)};
      if (stamp.stream && !test(stamp))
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
  void clearExcept(const StreamImpl *kept) noexcept {
    for (Slot *slot = &first_; slot; slot = slot->next.load(std::memory_order_relaxed)) {
      if (slot->stream.load(std::memory_order_relaxed) != kept) {
        slot->stream.store(nullptr, std::memory_order_relaxed);
        slot->ticket.store(0, std::memory_order_relaxed);
      }
    }
  }

private:
  Slot first_;
};

} // namespace streamexecutor::detail
