/// \file
/// Streams, events, and holding a stream until the host releases it.
#pragma once

#include "cuda/Driver.h"

#include <streamexecutor/plugin/PlatformDevice.h>

#include <mutex>

namespace streamexecutor::cuda {

using StreamOwner = Owner<CUstream, &Driver::StreamDestroy>;
using EventOwner = Owner<CUevent, &Driver::EventDestroy>;

struct Stream final : plugin::PlatformStream {
  explicit Stream(StreamOwner owned) : handle(owned.get()), owner(std::move(owned)) {}
  explicit Stream(CUstream borrowed) : handle(borrowed) {}

  const CUstream handle;
  const StreamOwner owner; ///< Null if someone else owns the stream.
};

struct Event final : plugin::PlatformEvent {
  explicit Event(EventOwner owned) : owner(std::move(owned)) {}

  const EventOwner owner;
};

inline CUstream getHandle(plugin::PlatformStream &stream) {
  return static_cast<Stream &>(stream).handle;
}
inline CUevent getHandle(plugin::PlatformEvent &event) {
  return static_cast<Event &>(event).owner.get();
}

/// A stream that does not synchronize with the legacy default stream. `context` is current.
Expected<StreamOwner> makeStream(CUcontext context, std::uint32_t priority);

/// Counters in mapped host memory. A held stream waits for its counter's next value. A counter only
/// rises, so it can be reused at once, even before the stream has seen that it was released.
class HoldCounters {
public:
  /// The device's context is current.
  Expected<std::uint32_t *> take();
  /// Raises the counter and takes it back. It calls no driver function and cannot fail.
  void release(std::uint32_t *counter);

private:
  std::mutex mutex_;
  std::vector<std::uint32_t *> free_; ///< Has room for all of the counters.
  std::size_t count_ = 0;
};

} // namespace streamexecutor::cuda
