/// \file
/// Streams and events.
#pragma once

#include "cuda/batching/Batcher.h"
#include "cuda/runtime/Driver.h"

#include <streamexecutor/plugin/PlatformDevice.h>

namespace streamexecutor::cuda {

using StreamOwner = Owner<CUstream, &Driver::StreamDestroy>;
using EventOwner = Owner<CUevent, &Driver::EventDestroy>;

struct Stream final : plugin::PlatformStream {
  Stream(DeviceBatching &batching, StreamOwner owned);
  /// Other code queues work on a borrowed stream too, so it never holds a launch.
  Stream(DeviceBatching &batching, CUstream borrowed);
  ~Stream() override;

  const CUstream handle;
  const StreamOwner owner; ///< Null if someone else owns the stream.
  const std::shared_ptr<Batcher> batcher;
};

struct Event final : plugin::PlatformEvent {
  explicit Event(EventOwner owned) : owner(std::move(owned)) {}

  const EventOwner owner;
  Error failure; ///< That of a held launch before the latest record, which the driver never saw.
};

inline CUstream getHandle(plugin::PlatformStream &stream) {
  return static_cast<Stream &>(stream).handle;
}
inline Batcher &getBatcher(plugin::PlatformStream &stream) {
  return *static_cast<Stream &>(stream).batcher;
}
inline CUevent getHandle(plugin::PlatformEvent &event) {
  return static_cast<Event &>(event).owner.get();
}

/// A stream that does not synchronize with the legacy default stream. `context` is current.
Expected<StreamOwner> makeStream(CUcontext context, std::uint32_t priority);

} // namespace streamexecutor::cuda
