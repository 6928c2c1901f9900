#include "support/Process.h"

#include "support/Errors.h"

#include <pthread.h>
#include <unistd.h>

#include <thread>

namespace streamexecutor::detail {

namespace {

std::atomic<void (*)() noexcept> finishWork{nullptr};

void onExit() noexcept {
  const auto finish = finishWork.load();
  if (!finish || isForked())
    return;
  processExiting = true;
  finish();
}

/// Drivers create statics as they go (PoCL does in every compile), and those die before an atexit
/// handler that was registered earlier. The main thread's thread_local objects die before them all.
struct MainThreadWatch {
  ~MainThreadWatch() { onExit(); }
};

[[gnu::constructor]] void watchMainThread() {
  if (gettid() == getpid()) {
    static thread_local const MainThreadWatch watch;
  }
}

} // namespace

Error forkedError(std::string_view operation) noexcept {
  return fail(ErrorCode::Unavailable,
              "{}: this process was forked after a platform started, and cannot use the library; "
              "fork first, or exec in the child",
              operation);
}

void watchProcess(void (*finish)() noexcept) noexcept {
  if (!finishWork.exchange(finish))
    pthread_atfork(nullptr, nullptr, [] { processForked = true; });
  // For an exit from another thread, and for work that static destructors queue.
  std::atexit(onExit);
}

void startThread(const char *name, std::function<void()> body) {
  std::thread([name, body = std::move(body)] {
    pthread_setname_np(pthread_self(), name);
    body();
  }).detach();
}

} // namespace streamexecutor::detail
