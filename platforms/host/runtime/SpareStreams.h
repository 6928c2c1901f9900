#pragma once

#include "host/runtime/Stream.h"

namespace streamexecutor::host {

/// A few streams that nobody has, kept with their sleeping threads. Starting and joining a thread
/// costs more than all else in a short request that has a stream of its own.
class SpareStreams {
public:
  std::unique_ptr<Stream> take() {
    std::unique_lock lock(mutex_);
    if (streams_.empty()) {
      lock.unlock();
      return std::make_unique<Stream>();
    }
    std::unique_ptr<Stream> stream = std::move(streams_.back());
    streams_.pop_back();
    return stream;
  }

  /// Its work is done. One that has touched much of its queue's memory is not kept.
  void giveBack(std::unique_ptr<Stream> stream) {
    stream->reset();
    const std::lock_guard lock(mutex_);
    if (streams_.size() < mostKept && !stream->hasBeenDeep())
      streams_.push_back(std::move(stream));
  }

private:
  static constexpr std::size_t mostKept = 4;

  std::mutex mutex_;
  std::vector<std::unique_ptr<Stream>> streams_;
};

} // namespace streamexecutor::host
