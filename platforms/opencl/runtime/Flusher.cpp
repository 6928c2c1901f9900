#include "opencl/runtime/Flusher.h"

#include "opencl/runtime/Stream.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <thread>

namespace streamexecutor::opencl {
namespace {

constexpr std::chrono::microseconds interval{1000};

} // namespace

void Flusher::watch(Stream &stream) {
  const std::lock_guard lock(mutex_);
  if (!started_) {
    std::thread([this] { run(); }).detach();
    started_ = true;
    process_ = getpid();
    on_exit([](int, void *self) { static_cast<Flusher *>(self)->stop(); }, this);
  }
  if (std::find(watched_.begin(), watched_.end(), &stream) == watched_.end())
    watched_.push_back(&stream);
  flushing_.reserve(watched_.size());
  work_.notify_one();
}

void Flusher::forget(Stream &stream) {
  std::unique_lock lock(mutex_);
  roundEnded_.wait(lock, [&] {
    return std::find(flushing_.begin(), flushing_.end(), &stream) == flushing_.end();
  });
  std::erase(watched_, &stream);
}

/// A flush must not run while exit destroys the driver's statics. Later waits flush for themselves.
void Flusher::stop() {
  if (getpid() != process_)
    return; // A forked child has no such thread, and the lock may be held.
  std::unique_lock lock(mutex_);
  stopped_ = true;
  roundEnded_.wait(lock, [&] { return flushing_.empty(); });
}

void Flusher::run() {
  std::unique_lock lock(mutex_);
  for (;;) {
    work_.wait(lock, [&] { return !watched_.empty(); });
    lock.unlock();
    std::this_thread::sleep_for(interval);
    lock.lock();
    if (stopped_)
      return;
    std::erase_if(watched_, [](Stream *stream) { return !stream->takeUnflushed(); });
    flushing_.assign(watched_.begin(), watched_.end());
    // By index, and not under the lock: a flush can take long, and `watch` may move the storage.
    for (std::size_t i = 0; i < flushing_.size(); ++i) {
      Stream *const stream = flushing_[i];
      lock.unlock();
      stream->flush();
      lock.lock();
    }
    flushing_.clear();
    roundEnded_.notify_all();
  }
}

} // namespace streamexecutor::opencl
