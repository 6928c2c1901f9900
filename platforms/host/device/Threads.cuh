// The primitives of Device.cuh for the system's compiler: the running thread's indices, its block's
// shared memory, waiting and failure.
#pragma once

// It is defined below, so a failed assert ends the launch and not the process.
#define __assert_fail __se_assert_fail
#include <assert.h>

#include "Library.cuh"
#include "VectorTypes.cuh"

#include <setjmp.h>
#include <streamexecutor/detail/HostScheduler.h>

// The compiler knows that no pointer reaches a static variable, so it keeps these in registers.
// Copying one whole would count as a pointer, so the prelude goes field by field.
// Objects that will be linked have to share them instead.
#define __SE_MODULE_STATE __attribute__((visibility("hidden"))) inline __thread
#ifdef __SE_OBJECT
#define __SE_STATE __SE_MODULE_STATE
#else
#define __SE_STATE static __thread
#endif

__SE_STATE uint3 threadIdx;
__SE_STATE uint3 blockIdx;
__SE_STATE dim3 blockDim;
__SE_STATE dim3 gridDim;
constexpr int warpSize = 32;

namespace __se {

// A cache line of its own also keeps ASan from mistaking the layout of the module's TLS.
struct alignas(64) Running {
  const SeHostCall *call;
  const SeHostScheduler *scheduler;
  SeHostBlock *block;
  jmp_buf *exit; // Of the thread that is on no fiber.
};
__SE_STATE Running running;
// A thread of this block has called the scheduler.
__SE_STATE bool waited;

// threadIdx.x again. In a 64-bit sum the compiler can follow it from one thread to the next, which
// it cannot do through 32 bits. The source is rewritten to use ThreadX where that matters.
__SE_STATE uint64_t wideThreadX;
struct ThreadX {};
template <class T> auto operator+(T value, ThreadX) {
  using Sum = decltype(value + threadIdx.x);
  if constexpr (sizeof(Sum) == 8 && !__is_class(Sum))
    return (Sum)(value + wideThreadX);
  else
    return value + threadIdx.x;
}
template <class T> auto operator+(ThreadX x, T value) { return value + x; }

// `extern __shared__ T name[];` is rewritten as a reference that is bound to one of these.
alignas(128) __SE_MODULE_STATE char dynamicShared[__SE_MAX_SHARED_BYTES];
struct DynamicShared {
  template <class T> operator T &() const { return *reinterpret_cast<T *>(dynamicShared); }
};

inline unsigned getThreadRank() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
inline unsigned getLane() { return getThreadRank() % warpSize; }

inline void setThread(uint3 index) {
  threadIdx.x = index.x, threadIdx.y = index.y, threadIdx.z = index.z;
  wideThreadX = index.x;
}

[[noreturn]] static __attribute__((cold)) void quit(SeStatus status) {
  running.scheduler->quit(running.scheduler, status);
  longjmp(*running.exit, status);
}

// Other threads of the block run meanwhile. If the block fails, this does not return.
static __attribute__((noinline)) uint64_t wait(unsigned kind, unsigned line, uint64_t value,
                                               unsigned mask = 0, unsigned sourceLane = 0) {
  const uint3 own{threadIdx.x, threadIdx.y, threadIdx.z};
  const SeHostScheduler *scheduler = running.scheduler;
  SeHostWait request{kind, line, mask, sourceLane, value};
  waited = true;
  if (const SeStatus status = scheduler->wait(scheduler, running.block, getThreadRank(), &request))
    quit(status);
  setThread(own);
  return request.value;
}

__SE_INLINE void waitAtBarrier(unsigned line) {
  const uint3 own{threadIdx.x, threadIdx.y, threadIdx.z};
  if (!seHostTryBarrier(running.scheduler, line)) {
    setThread(own);
    wait(SE_HOST_WAIT_BLOCK, line, 0);
  }
  setThread(own);
}
inline int countAtBarrier(bool predicate, unsigned line) {
  return (int)wait(SE_HOST_WAIT_BLOCK, line, predicate);
}

using Word = uint64_t;
inline Word shuffleWord(unsigned mask, Word word, unsigned sourceLane, unsigned line) {
  return wait(SE_HOST_WAIT_SHUFFLE, line, word, mask, sourceLane);
}
inline unsigned ballot(unsigned mask, bool predicate, unsigned line) {
  return wait(SE_HOST_WAIT_VOTE, line, predicate, mask);
}
inline unsigned match(unsigned mask, uint64_t value, unsigned line) {
  return wait(SE_HOST_WAIT_MATCH, line, value, mask);
}
inline unsigned getActiveLanes(unsigned line) { return wait(SE_HOST_WAIT_ACTIVE, line, 0); }

[[noreturn]] static __attribute__((cold)) void fail(const char *file, unsigned line,
                                                    const char *what, const char *detail) {
  __builtin_snprintf(running.call->message, running.call->messageCapacity,
                     "%s:%u: block (%u, %u, %u), thread (%u, %u, %u): %s%s", file, line, blockIdx.x,
                     blockIdx.y, blockIdx.z, threadIdx.x, threadIdx.y, threadIdx.z, what, detail);
  quit(SE_DEVICE_FAULT);
}

} // namespace __se

extern "C" [[gnu::noreturn]] inline void __se_assert_fail(const char *condition, const char *file,
                                                          unsigned line, const char *) noexcept {
  __se::fail(file, line, "assertion failed: ", condition);
}
