/// \file
/// With SE_DEBUG, each allocation has known bytes before and after it, checked after each launch.
#pragma once

#include "memory/Allocation.h"
#include "stream/Operation.h"

namespace streamexecutor::detail {

/// The size of one guard. It keeps the user's bytes aligned.
std::size_t getGuardBytes(const DeviceImpl &device) noexcept;
Error writeGuards(const Allocation &allocation);

/// A kernel can reach memory whose address is out without naming it, so every launch checks that.
void watchGuardsAlways(Allocation &allocation);
void stopWatchingGuards(Allocation &allocation) noexcept;

/// Checks the memory that a finished launch could reach, and repairs any guard that it reports.
Error checkGuards(const LaunchOp &launch);

} // namespace streamexecutor::detail
