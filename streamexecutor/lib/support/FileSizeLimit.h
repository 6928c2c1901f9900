#pragma once

#include <pthread.h>

#include <cerrno>
#include <csignal>

namespace streamexecutor::detail {

/// While this lives, a write by this thread past the limit on file size (`ulimit -f`) fails with
/// EFBIG, where SIGXFSZ would end the process. That covers a plugin that the thread calls, and a
/// compiler that the plugin starts. The program's own handling of the signal stays as it is.
class NonFatalFileSizeLimit {
public:
  NonFatalFileSizeLimit() noexcept {
    sigemptyset(&signal_);
    sigaddset(&signal_, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &signal_, &previous_);
  }
  NonFatalFileSizeLimit(const NonFatalFileSizeLimit &) = delete;
  ~NonFatalFileSizeLimit() {
    if (sigismember(&previous_, SIGXFSZ) == 1)
      return;
    // Linux sends the signal to the thread that wrote, so it may now be pending here.
    const int error = errno;
    constexpr timespec noWait{};
    sigtimedwait(&signal_, nullptr, &noWait);
    pthread_sigmask(SIG_UNBLOCK, &signal_, nullptr);
    errno = error;
  }

private:
  sigset_t signal_;
  sigset_t previous_;
};

} // namespace streamexecutor::detail
