#include "host/runtime/fibers/Fiber.h"

#include "host/runtime/Limits.h"

#include <sys/mman.h>

namespace streamexecutor::host {
namespace {

/// CUDA gives a thread up to 512 KiB of local memory. The rest is for calls such as printf.
/// An odd number of pages spreads the stacks over the TLB.
constexpr std::size_t stackBytes = std::size_t{580} << 10;
/// A whole number of pages on every Linux, and too wide for most frames to step over.
constexpr std::size_t guardBytes = std::size_t{64} << 10;

} // namespace

Fiber::Fiber(std::size_t number) : stack_(std::in_place, guardBytes + stackBytes, MAP_STACK) {
  if (mprotect(stack_->data(), guardBytes, PROT_NONE) != 0)
    throw std::bad_alloc();
  bottom_ = stack_->data() + guardBytes;
  bytes_ = stackBytes;
  // Stacks that all began at the same offset would fight over a few sets of the cache.
  usableBytes_ = stackBytes - number * 5 % 512 * cacheLineBytes;
  if (hasThreadSanitizer())
    tsanFiber_ = __tsan_create_fiber(0);
}

Fiber::~Fiber() {
  if (!stack_)
    return;
  if (hasThreadSanitizer())
    __tsan_destroy_fiber(tsanFiber_);
  if (hasAddressSanitizer())
    __asan_unpoison_memory_region(bottom_, bytes_);
}

void Fiber::adoptCurrentStack() noexcept {
  if (hasThreadSanitizer())
    tsanFiber_ = __tsan_get_current_fiber();
}

void Fiber::start(Fiber &next, Entry entry, void *argument) noexcept {
  next.entry_ = entry;
  next.argument_ = argument;
  std::byte *top = next.stack_->data() + guardBytes + next.usableBytes_;
  transfer(next, boost::context::detail::make_fcontext(top, next.usableBytes_, &enter), &next);
}

void Fiber::switchTo(Fiber &next, Context target, Context &place) noexcept {
  transfer(next, target, &place);
}

void Fiber::transfer(Fiber &next, Context target, void *data) noexcept {
  next.previous_ = this;
  void *fakeStack = nullptr;
  if (hasAddressSanitizer())
    __sanitizer_start_switch_fiber(&fakeStack, next.bottom_, next.bytes_);
  if (hasThreadSanitizer())
    __tsan_switch_to_fiber(next.tsanFiber_, 0);
  const Transfer back = boost::context::detail::jump_fcontext(target, data);
  arrive(fakeStack);
  completeSwitch(convert(back));
}

void Fiber::arrive(void *fakeStack) noexcept {
  if (hasAddressSanitizer())
    __sanitizer_finish_switch_fiber(fakeStack, &previous_->bottom_, &previous_->bytes_);
}

void Fiber::enter(Transfer transfer) noexcept {
  Fiber &self = *static_cast<Fiber *>(transfer.data);
  self.arrive(nullptr);
  self.entry_(self.argument_, transfer.fctx);
}

} // namespace streamexecutor::host
