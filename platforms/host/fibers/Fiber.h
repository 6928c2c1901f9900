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
  [[gnu::always_inline]] void switchTo(Fiber &next) noexcept {
    void *fakeStack = nullptr;
    next_ = &next;
    if (hasAddressSanitizer()) [[unlikely]]
      __sanitizer_start_switch_fiber(&fakeStack, next.bottom_, next.bytes_);
    const boost::context::detail::fcontext_t target = next.context_;
    if (hasThreadSanitizer()) [[unlikely]]
      __tsan_switch_to_fiber(next.tsanFiber_, 0);
    arrive(boost::context::detail::jump_fcontext(target, this), fakeStack);
  }

  /// Starts loading the saved registers and the frames above them.
  void prefetch() const noexcept {
    for (const std::size_t offset : {0, 64, 128, 192})
      __builtin_prefetch(static_cast<const std::byte *>(context_) + offset);
  }

private:
  static void start(boost::context::detail::transfer_t transfer) noexcept;

  static void arrive(boost::context::detail::transfer_t transfer, void *fakeStack) noexcept {
    Fiber &previous = *static_cast<Fiber *>(transfer.data);
    previous.context_ = transfer.fctx;
    if (hasAddressSanitizer()) [[unlikely]]
      __sanitizer_finish_switch_fiber(fakeStack, &previous.bottom_, &previous.bytes_);
  }

  boost::context::detail::fcontext_t context_ = nullptr;
  Fiber *next_ = nullptr;
  const void *bottom_ = nullptr;
  std::size_t bytes_ = 0;
  void *tsanFiber_ = nullptr;
  Entry entry_ = nullptr;
  void *argument_ = nullptr;
  std::optional<Mapping> stack_;
};

} // namespace streamexecutor::host
