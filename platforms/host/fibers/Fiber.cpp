#include "host/fibers/Fiber.h"

#include "host/Limits.h"

namespace streamexecutor::host {
namespace {

/// CUDA gives a thread up to 512 KiB of local memory. The rest is for calls such as printf.
/// An odd number of pages spreads the stacks over the TLB.
constexpr std::size_t stackBytes = std::size_t{580} << 10;
/// A whole number of pages on every Linux, and too wide for most frames to step over.
constexpr std::size_t guardBytes = std::size_t{64} << 10;

} // namespace

Fiber::Fiber(std::size_t number, Entry entry, void *argument)
    : needsCare_(true), entry_(entry), argument_(argument),
      stack_(std::in_place, guardBytes + stackBytes, MAP_STACK) {
  if (mprotect(stack_->data(), guardBytes, PROT_NONE) != 0)
    throw std::bad_alloc();
  std::byte *bottom = stack_->data() + guardBytes;
  bottom_ = bottom;
  bytes_ = stackBytes;
  // Stacks that all began at the same offset would fight over a few sets of the cache.
  const std::size_t usable = stackBytes - number * 5 % 512 * cacheLineBytes;
  context_ = boost::context::detail::make_fcontext(bottom + usable, usable, &start);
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

void Fiber::switchCarefully(Fiber &next) noexcept {
  const boost::context::detail::fcontext_t target = next.context_;
  next.needsCare_ = isSanitized();
  next_ = &next;
  void *fakeStack = nullptr;
  if (hasAddressSanitizer())
    __sanitizer_start_switch_fiber(&fakeStack, next.bottom_, next.bytes_);
  if (hasThreadSanitizer())
    __tsan_switch_to_fiber(next.tsanFiber_, 0);
  arrive(boost::context::detail::jump_fcontext(target, this), fakeStack);
}

void Fiber::arrive(Transfer transfer, void *fakeStack) noexcept {
  Fiber &previous = *static_cast<Fiber *>(savePrevious(transfer).data);
  if (hasAddressSanitizer())
    __sanitizer_finish_switch_fiber(fakeStack, &previous.bottom_, &previous.bytes_);
}

void Fiber::start(Transfer transfer) noexcept {
  arrive(transfer, nullptr);
  const Fiber &self = *static_cast<Fiber *>(transfer.data)->next_;
  self.entry_(self.argument_);
}

} // namespace streamexecutor::host
