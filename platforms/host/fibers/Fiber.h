#pragma once

#include "host/Mapping.h"
#include "host/Sanitizers.h"

// Boost's fiber class cannot be described to TSan, nor to ASan without another build of Boost.
#include <boost/context/detail/fcontext.hpp>

#include <cstddef>
#include <optional>

namespace streamexecutor::host {

/// A stack, and the place on it where a suspended thread of a block will go on.
class Fiber {
public:
  using Entry = void (*)(void *argument);

  /// Stands for the stack of whichever thread calls adoptCurrentStack.
  Fiber() = default;
  /// Has its own stack, with a guard below it. The first switch to it calls `entry`, which must
  /// not return. `number` spreads fibers over the cache. Throws std::bad_alloc.
  Fiber(std::size_t number, Entry entry, void *argument);
  Fiber(const Fiber &) = delete;
  Fiber &operator=(const Fiber &) = delete;
  ~Fiber();

  void adoptCurrentStack() noexcept;

  /// Suspends this fiber, which is the running one, until another switches back to it.
  void switchTo(Fiber &next) noexcept {
    if (next.needsCare_) [[unlikely]]
      return switchCarefully(next);
    // A plain jump is a call that never returns, so the CPU would mispredict every return after
    // it. Entering through a function that does return halves the cost.
    boost::context::detail::ontop_fcontext(next.context_, this, &savePrevious);
  }

  /// Starts loading the saved registers and the frames above them.
  void prefetch() const noexcept {
    for (const std::size_t offset : {0, 64, 128, 192, 256})
      __builtin_prefetch(static_cast<const std::byte *>(context_) + offset);
  }

private:
  using Transfer = boost::context::detail::transfer_t;

  static Transfer savePrevious(Transfer transfer) noexcept {
    static_cast<Fiber *>(transfer.data)->context_ = transfer.fctx;
    return transfer;
  }
  static void start(Transfer transfer) noexcept;
  static void arrive(Transfer transfer, void *fakeStack) noexcept;
  void switchCarefully(Fiber &next) noexcept;

  boost::context::detail::fcontext_t context_ = nullptr;
  /// It has not started, or a sanitizer must be told.
  bool needsCare_ = isSanitized();
  Fiber *next_ = nullptr;
  const void *bottom_ = nullptr;
  std::size_t bytes_ = 0;
  void *tsanFiber_ = nullptr;
  Entry entry_ = nullptr;
  void *argument_ = nullptr;
  std::optional<Mapping> stack_;
};

} // namespace streamexecutor::host
