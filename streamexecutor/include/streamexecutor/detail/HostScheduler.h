/// \file
/// How host code waits for the other threads of its block.
///
/// A block starts as a plain loop over its threads. The first thread to wait makes the scheduler
/// run all later threads on fibers; when that thread returns, the loop calls `finish` in place of
/// going on. Code that never waits therefore pays nothing.
///
/// These structs cross the plugin ABI, so they follow its rules.
#pragma once

#include <streamexecutor/plugin/Abi.h>

/// What a thread waits for, and the result that it gets. Threads that have returned take no part.
enum : uint32_t {
  /// The whole block. The number of non-zero values, and above bit 32 the number of threads.
  SE_HOST_WAIT_BLOCK = 0,
  /// The lanes in `mask`. A bit for each non-zero value, and above bit 32 a bit for each lane.
  SE_HOST_WAIT_VOTE = 1,
  /// The lanes in `mask`. The value of `sourceLane`, or the caller's own if that takes no part.
  SE_HOST_WAIT_SHUFFLE = 2,
  /// The lanes in `mask`. A bit for each value that equals the caller's.
  SE_HOST_WAIT_MATCH = 3,
  /// The lanes of the warp that reach this line together. A bit for each.
  SE_HOST_WAIT_ACTIVE = 4
};

struct SeHostWait {
  uint32_t kind; ///< SE_HOST_WAIT_...
  uint32_t line; ///< Barriers on different lines are different barriers. Zero matches any.
  uint32_t mask;
  uint32_t sourceLane;
  uint64_t value; ///< Replaced by the result.
};

/// The block that is running. Blocks and threads are numbered with x fastest.
struct SeHostBlock {
  uint64_t index;
  /// Runs one thread to its end. A thread that fails has written the call's message.
  SeStatus (*runThread)(SeHostBlock *block, uint32_t thread);
};

/// A suspended thread, and where to keep one.
struct SeHostSwitch {
  void *context;
  void **place;
};

struct SeHostScheduler {
  uint64_t size;
  /// After a failure the block is being abandoned, and the thread must return that status.
  SeStatus (*wait)(const SeHostScheduler *scheduler, SeHostBlock *block, uint32_t thread,
                   SeHostWait *wait);
  /// Takes the status of the thread that waited first, and gives the block's once all have ended.
  SeStatus (*finish)(const SeHostScheduler *scheduler, SeStatus status);
  /// These are for seHostTryBarrier.
  SeHostSwitch (*pass)(const SeHostScheduler *scheduler, uint32_t line);
  SeHostSwitch (*jump)(void *context, void **place);
  /// Ends the running thread with a failure, without unwinding it. It returns only to a thread that
  /// `runThread` did not start.
  void (*quit)(const SeHostScheduler *scheduler, SeStatus status);
};

/// The quick way through a barrier that needs no result. If it gives false, call `wait`.
///
/// It is inlined so that a switch of fibers lands directly in the kernel. The CPU would mispredict
/// a return to there whenever the two threads are at different barriers.
__attribute__((always_inline)) inline bool seHostTryBarrier(const SeHostScheduler *scheduler,
                                                            uint32_t line) {
  const SeHostSwitch next = scheduler->pass(scheduler, line);
  if (__builtin_expect(next.place == nullptr, 0))
    return false;
  const SeHostSwitch previous = scheduler->jump(next.context, next.place);
  if (__builtin_expect(previous.place == nullptr, 0))
    return false;
  *previous.place = previous.context;
  return true;
}
