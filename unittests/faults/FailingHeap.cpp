#include "FailingHeap.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <new>

namespace {

std::atomic<long> remaining{0};

void *allocate(std::size_t bytes, std::align_val_t alignment = {}) noexcept {
  long left = remaining;
  while (left > 0 && !remaining.compare_exchange_weak(left, left - 1)) {
  }
  void *memory = nullptr;
  const std::size_t boundary = std::max(static_cast<std::size_t>(alignment), std::size_t{16});
  return left == 1 || posix_memalign(&memory, boundary, bytes) != 0 ? nullptr : memory;
}

void *orThrow(void *memory) { return memory ? memory : throw std::bad_alloc(); }

} // namespace

void streamexecutor::test::failAllocation(long count) { remaining = count; }
bool streamexecutor::test::stopFailingAllocations() { return remaining.exchange(0) == 0; }

// A sanitizer has its own version of each form, so all are replaced.
#define SE_REPLACE(make, destroy)                                                                  \
  void *operator make(std::size_t bytes) { return orThrow(allocate(bytes)); }                      \
  void *operator make(std::size_t bytes, std::align_val_t a) {                                     \
    return orThrow(allocate(bytes, a));                                                            \
  }                                                                                                \
  void *operator make(std::size_t bytes, const std::nothrow_t &) noexcept {                        \
    return allocate(bytes);                                                                        \
  }                                                                                                \
  void *operator make(std::size_t bytes, std::align_val_t a, const std::nothrow_t &) noexcept {    \
    return allocate(bytes, a);                                                                     \
  }                                                                                                \
  void operator destroy(void *p) noexcept { std::free(p); }                                        \
  void operator destroy(void *p, std::size_t) noexcept { std::free(p); }                           \
  void operator destroy(void *p, std::align_val_t) noexcept { std::free(p); }                      \
  void operator destroy(void *p, std::size_t, std::align_val_t) noexcept { std::free(p); }
SE_REPLACE(new, delete)
SE_REPLACE(new[], delete[])
