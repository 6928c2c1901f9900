/// \file
/// Tells the sanitizers what they cannot see. The symbols are weak, so this works whenever the
/// program has a sanitizer, whether or not the plugin was built with it.
#pragma once

#include <cstddef>

#pragma GCC visibility push(default)
extern "C" {
[[gnu::weak]] void __asan_init();
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void *address, std::size_t bytes);
[[gnu::weak]] void __sanitizer_start_switch_fiber(void **fakeStack, const void *bottom,
                                                  std::size_t bytes);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void *fakeStack, const void **oldBottom,
                                                   std::size_t *oldBytes);
[[gnu::weak]] void __lsan_ignore_object(const void *address);
[[gnu::weak]] void __tsan_acquire(void *address);
[[gnu::weak]] void __tsan_release(void *address);
[[gnu::weak]] void *__tsan_get_current_fiber();
[[gnu::weak]] void *__tsan_create_fiber(unsigned flags);
[[gnu::weak]] void __tsan_destroy_fiber(void *fiber);
[[gnu::weak]] void __tsan_switch_to_fiber(void *fiber, unsigned flags);
}
#pragma GCC visibility pop

namespace streamexecutor::host {

inline bool hasAddressSanitizer() noexcept { return __asan_init != nullptr; }
inline bool hasThreadSanitizer() noexcept { return __tsan_acquire != nullptr; }
inline bool isSanitized() noexcept { return hasAddressSanitizer() || hasThreadSanitizer(); }

/// For an object that may be reachable only from memory that LeakSanitizer does not scan.
inline void noteReachable(const void *object) noexcept {
  if (__lsan_ignore_object != nullptr) [[unlikely]]
    __lsan_ignore_object(object);
}

/// What this thread has done comes before whatever follows a later noteAcquire of `object`.
inline void noteRelease(void *object) noexcept {
  if (hasThreadSanitizer()) [[unlikely]]
    __tsan_release(object);
}

inline void noteAcquire(void *object) noexcept {
  if (hasThreadSanitizer()) [[unlikely]]
    __tsan_acquire(object);
}

} // namespace streamexecutor::host
