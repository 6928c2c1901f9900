#pragma once

#include "host/runtime/Timeline.h"

#include <atomic>

namespace streamexecutor::host {

/// The right to run a stream's commands. Its own thread waits for it; a waiter only tries.
class ConsumerLock {
public:
  void lock() noexcept {
    for (;;) {
      const std::uint64_t turns = waiterTurns_.get();
      if (tryLock(Holder::Stream))
        return;
      waiterTurns_.waitFor(turns + 1);
    }
  }
  void unlock() noexcept { holder_.store(Holder::Nobody, std::memory_order_release); }

  /// For one waiter at a time.
  bool tryLockAsWaiter() noexcept { return tryLock(Holder::Waiter); }
  void unlockAsWaiter() noexcept {
    unlock();
    waiterTurns_.advanceTo(waiterTurns_.get() + 1);
  }

  bool isFree() const noexcept { return holder_.load() == Holder::Nobody; }
  bool isHeldByWaiter() const noexcept { return holder_.load() == Holder::Waiter; }

private:
  enum class Holder { Nobody, Stream, Waiter };

  bool tryLock(Holder holder) noexcept {
    Holder nobody = Holder::Nobody;
    return holder_.compare_exchange_strong(nobody, holder);
  }

  std::atomic<Holder> holder_{Holder::Nobody};
  Timeline waiterTurns_;
};

} // namespace streamexecutor::host
