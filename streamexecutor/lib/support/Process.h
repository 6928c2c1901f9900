/// \file
/// What the library does about fork, exit and its own threads.
#pragma once

#include "support/Locks.h"

#include <streamexecutor/Error.h>

#include <atomic>
#include <functional>
#include <string_view>

namespace streamexecutor::detail {

inline std::atomic<bool> processForked{false};
inline std::atomic<bool> processExiting{false};

/// Whether this is a child forked after a platform started. It has none of our threads, and any
/// lock may be held, so calls fail and drops do nothing.
inline bool isForked() noexcept { return processForked.load(std::memory_order_relaxed); }
Error forkedError(std::string_view operation) noexcept;

/// Whether exit has begun. Drivers may be gone by now, so drops release nothing.
inline bool isExiting() noexcept { return processExiting.load(std::memory_order_relaxed); }

/// When every wait gives up. There is none until exit begins.
inline std::atomic<Clock::time_point> exitLimit{noDeadline};

/// Called once a driver has started. `finish` then runs at exit, before static destructors.
void watchProcess(void (*finish)() noexcept) noexcept;

/// Keeps the shared library that has this address loaded while the result lives. Null for an
/// address in the program itself.
std::shared_ptr<void> keepLoaded(const void *address);

/// Starts a detached thread, under a name that debuggers show.
void startThread(const char *name, std::function<void()> body);

} // namespace streamexecutor::detail
