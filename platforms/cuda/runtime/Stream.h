/// \file
/// Streams and events.
#pragma once

#include "cuda/runtime/Driver.h"

#include <streamexecutor/plugin/PlatformDevice.h>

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

} // namespace streamexecutor::cuda
