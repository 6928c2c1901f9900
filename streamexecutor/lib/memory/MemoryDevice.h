#pragma once

#include "memory/AllocationList.h"
#include "memory/HostRanges.h"
#include "memory/MemoryPool.h"
#include "memory/Transfers.h"
#include "timeline/Backpressure.h"
#include "timeline/TimelineDevice.h"

namespace streamexecutor::detail {

/// A device with its memory pool and its blocking copies.
class MemoryDevice : public TimelineDevice {
public:
  MemoryDevice(const OpenedDevice &opened, HostRanges &ranges)
      : TimelineDevice(opened), registeredRanges(ranges) {}

  HostRanges &registeredRanges; ///< Shared by the devices of a platform.
  AllocationList allocations;
  Backpressure droppedHostBytes{reaper, std::size_t{64} << 20};
  MemoryPool pool{*this};
  Transfers transfers{*this};
};

} // namespace streamexecutor::detail
