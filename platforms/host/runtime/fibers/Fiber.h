#pragma once

#include "host/runtime/Sanitizers.h"
#include <streamexecutor/kit/detail/Mapping.h>

#include <streamexecutor/detail/HostScheduler.h>

// Boost's fiber class cannot be described to TSan, nor to ASan without another build of Boost.
#include <boost/context/detail/fcontext.hpp>

#include <bit>
#include <cstddef>
#include <optional>

namespace streamexecutor::host {

/// A stack for a thread of a block.
///
/// Every switch tells the fiber that it resumes which context was suspended, and where to store
/// that. So a fiber that was suspended in one way can be resumed in any other.
class Fiber {
public:
  /// Where a suspended fiber will go on.
  using Context = boost::context::detail::fcontext_t;
  /// Must not return. `creator` is the context of the fiber that called `start`.
  using Entry = void (*)(void *argument, Context creator);

  /// Stands for the stack of whichever thread calls adoptCurrentStack.
  Fiber() = default;
  /// Has its own stack, with a guard below it. `number` spreads fibers over the cache. Throws
  /// std::bad_alloc.
  explicit Fiber(std::size_t number);
  Fiber(const Fiber &) = delete;
  Fiber &operator=(const Fiber &) = delete;
  ~Fiber();

  void adoptCurrentStack() noexcept;

  /// These two suspend this fiber, which is the running one, and tell the sanitizers.
  void start(Fiber &next, Entry entry, void *argument) noexcept;
  void switchTo(Fiber &next, Context target, Context &place) noexcept;

  /// SeHostScheduler's `jump`, for a program with no sanitizer. It is a call that never returns, so
  /// the CPU mispredicts the next return. That rules out a wrapper to convert Boost's types, which
  /// have the same layout.
  static auto getJump() noexcept {
    return std::bit_cast<decltype(SeHostScheduler::jump)>(&boost::context::detail::jump_fcontext);
  }

  /// Stores the context of the fiber that has just resumed the caller.
  static void completeSwitch(SeHostSwitch from) noexcept {
    if (from.place)
      *from.place = from.context;
  }

  /// Jumps, and completes the switch back. It enters the target through a function that returns,
  /// which keeps calls and returns paired. With `withholdPlace` the target is given none.
  static void jumpAndReturn(Context target, Context &place, bool withholdPlace) noexcept {
    completeSwitch(convert(boost::context::detail::ontop_fcontext(
        target, &place, withholdPlace ? &keep<true> : &keep<false>)));
  }

  /// Starts loading the saved registers and the frame above them.
  static void prefetch(Context context) noexcept {
    for (const std::size_t offset : {0, 64, 128})
      __builtin_prefetch(static_cast<const std::byte *>(context) + offset);
  }

private:
  using Transfer = boost::context::detail::transfer_t;

  static SeHostSwitch convert(Transfer transfer) noexcept {
    return {transfer.fctx, static_cast<Context *>(transfer.data)};
  }
  template <bool withholdPlace> static Transfer keep(Transfer transfer) noexcept {
    *static_cast<Context *>(transfer.data) = transfer.fctx;
    return {transfer.fctx, withholdPlace ? nullptr : transfer.data};
  }
  static void enter(Transfer transfer) noexcept;
  void transfer(Fiber &next, Context target, void *data) noexcept;
  void arrive(void *fakeStack) noexcept;

  Fiber *previous_ = nullptr;
  const void *bottom_ = nullptr;
  std::size_t bytes_ = 0;
  std::size_t usableBytes_ = 0;
  void *tsanFiber_ = nullptr;
  Entry entry_ = nullptr;
  void *argument_ = nullptr;
  std::optional<kit::Mapping> stack_;
};

} // namespace streamexecutor::host
