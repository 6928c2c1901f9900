#pragma once

#include "queue/StreamImpl.h"

namespace streamexecutor::detail {

/// All of a device's streams, open or waiting to be used again.
class StreamRegistry {
public:
  /// `observer` may be null.
  StreamRegistry(MemoryDevice &device, Observer *observer);

  /// Call it before the plugin makes a stream. It may wait for dropped ones that are still running.
  void makeRoom() noexcept { dropped_.wait(1); }
  /// Takes over a plugin's stream, even if this throws.
  Stream open(SeStream *handle, bool foreign);
  /// Frees what closed streams keep for their next use.
  void trim() noexcept;
  /// At exit, waits for the work that the library has queued. False if none completed.
  bool drain() const noexcept;
  std::uint64_t countLaunches() const noexcept;

private:
  StreamImpl &take();
  void giveBack(StreamImpl &stream) noexcept;
  void drop(StreamImpl &stream) noexcept;

  MemoryDevice &device_;
  Observer *const observer_;
  Backpressure dropped_{device_.reaper, 32};
  Mutex mutex_;
  StreamImpl *unused_ SE_GUARDED_BY(mutex_) = nullptr;
};

} // namespace streamexecutor::detail
