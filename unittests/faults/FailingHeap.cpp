#include "FailingHeap.h"

#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cstring>
#include <new>

namespace {

std::atomic<long> remaining{0};

/// oneTBB's workers allocate as they start one another, and end the process if they cannot.
bool isInTbb(const void *code) noexcept {
  Dl_info place{};
  return dladdr(code, &place) != 0 && std::strstr(place.dli_fname, "libtbb") != nullptr;
}

void *allocate(std::size_t bytes, std::align_val_t alignment = {},
               const void *caller = nullptr) noexcept {
  long left = remaining;
  while (left > 0 && !remaining.compare_exchange_weak(left, left - 1)) {
  }
  if (left == 1 && !isInTbb(caller))
    return nullptr;
  void *memory = nullptr;
  const std::size_t boundary = std::max(static_cast<std::size_t>(alignment), std::size_t{16});
  return posix_memalign(&memory, boundary, bytes) != 0 ? nullptr : memory;
}

void *orThrow(void *memory) { return memory ? memory : throw std::bad_alloc(); }

} // namespace

void streamexecutor::test::failAllocation(long count) { remaining = count; }
bool streamexecutor::test::stopFailingAllocations() { return remaining.exchange(0) == 0; }

// A sanitizer has its own version of each form, so all are replaced.
#define SE_REPLACE(make, destroy)                                                                  \
  void *operator make(std::size_t bytes) {                                                         \
    return orThrow(allocate(bytes, {}, __builtin_return_address(0)));                              \
  }                                                                                                \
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
