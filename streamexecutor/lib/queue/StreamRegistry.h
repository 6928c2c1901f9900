#pragma once

#include "queue/StreamImpl.h"

namespace streamexecutor::detail {

/// All of a device's streams, open or waiting to be used again.
class StreamRegistry {
public:
  /// `observer` may be null.
  StreamRegistry(MemoryDevice &device, Observer *observer) noexcept
      : device_(device), observer_(observer) {}

  /// Takes over a plugin's stream, even if this throws.
  Stream open(SeStream *handle, bool foreign);
  /// At exit, waits for the work that the library has queued. False if none completed.
  bool drain() const noexcept;
  std::uint64_t countLaunches() const noexcept;

private:
  StreamImpl &take();
  void giveBack(StreamImpl &stream) noexcept;
  void drop(StreamImpl &stream) noexcept;

  MemoryDevice &device_;
  Observer *const observer_;
  Mutex mutex_;
  StreamImpl *unused_ SE_GUARDED_BY(mutex_) = nullptr;
};

} // namespace streamexecutor::detail
