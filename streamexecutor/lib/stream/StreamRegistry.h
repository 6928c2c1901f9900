#pragma once

#include "stream/StreamImpl.h"

namespace streamexecutor::detail {

/// All of a device's streams, open or waiting to be used again.
class StreamRegistry {
public:
  explicit StreamRegistry(DeviceImpl &device) noexcept : device_(device) {}

  /// Takes over a plugin's stream, even if this throws.
  Stream open(SeStream *handle, bool foreign);

  /// Takes no lock, so a drop may call it.
  template <typename Visit> void forEach(Visit &&visit) const {
    for (StreamImpl *stream = first_.load(); stream; stream = stream->nextInRegistry)
      visit(*stream);
  }

  /// Whether all work is known to be complete.
  bool isIdle() const noexcept;
  /// At exit, waits for the work that the library has queued. False if none completed.
  bool drain() const noexcept;
  std::uint64_t countLaunches() const noexcept;

private:
  StreamImpl &take();
  void giveBack(StreamImpl &stream) noexcept;
  void drop(StreamImpl &stream) noexcept;

  DeviceImpl &device_;
  std::atomic<StreamImpl *> first_{nullptr};
  std::mutex mutex_;
  StreamImpl *free_ = nullptr;
};

} // namespace streamexecutor::detail
