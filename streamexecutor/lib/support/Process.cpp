#include "support/Process.h"

#include "support/Errors.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <unistd.h>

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

std::shared_ptr<void> keepLoaded(const void *address) {
  Dl_info place{};
  void *object = nullptr;
  if (!dladdr1(address, &place, &object, RTLD_DL_LINKMAP))
    return nullptr;
  const char *const name = static_cast<const link_map *>(object)->l_name;
  void *const library = *name ? dlopen(name, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
  return library ? std::shared_ptr<void>(library, dlclose) : nullptr;
}

void startThread(const char *name, std::function<void()> body) {
  std::thread([name, body = std::move(body)] {
    pthread_setname_np(pthread_self(), name);
    body();
  }).detach();
}

} // namespace streamexecutor::detail
