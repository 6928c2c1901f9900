#include "host/runtime/BorrowedThread.h"

#include <pthread.h>

#include <cerrno>
#include <cstdint>
#include <initializer_list>

namespace streamexecutor::host {
namespace {

/// Twice what SE_LAUNCH_SELF_CONTAINED lets a kernel use.
constexpr std::size_t neededStackBytes = std::size_t{64} << 10;

struct StackBounds {
  std::uintptr_t bottom = 0;
  std::size_t bytes = 0;
};

StackBounds findStack() noexcept {
  const int error = errno;
  void *bottom = nullptr;
  std::size_t bytes = 0;
  if (pthread_attr_t attributes; pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getstack(&attributes, &bottom, &bytes);
    pthread_attr_destroy(&attributes);
  }
  errno = error;
  return {reinterpret_cast<std::uintptr_t>(bottom), bytes};
}

} // namespace

bool BorrowedThread::hasEnoughStack() noexcept {
  static thread_local const StackBounds stack = findStack();
  const auto left = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) - stack.bottom;
  return left >= neededStackBytes && left < stack.bytes;
}

BorrowedThread::BorrowedThread() noexcept : errno_(errno) {
  sigset_t blocked;
  sigfillset(&blocked);
  // A fault whose signal is blocked ends the process without calling its handler.
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS})
    sigdelset(&blocked, fault);
  pthread_sigmask(SIG_BLOCK, &blocked, &signals_);
  std::fegetenv(&environment_);
  std::fesetenv(FE_DFL_ENV);
}

BorrowedThread::~BorrowedThread() {
  std::fesetenv(&environment_);
  errno = errno_;
  pthread_sigmask(SIG_SETMASK, &signals_, nullptr);
}

} // namespace streamexecutor::host
