/// \file
/// With SE_DEBUG, each allocation has known bytes before and after it, checked after each launch.
#pragma once

#include "memory/MemoryDevice.h"

namespace streamexecutor::detail {

/// The size of one guard. It keeps the user's bytes aligned.
std::size_t getGuardBytes(const MemoryDevice &device) noexcept;
Error writeGuards(const Allocation &allocation);

/// A kernel can reach memory whose address is out without naming it, so every launch checks that.
void watchGuardsAlways(Allocation &allocation);
void stopWatchingGuards(Allocation &allocation) noexcept;

/// These repair any guard that they report. `buffer` names the allocation in the error.
Error checkGuards(const Allocation &allocation, std::string_view buffer);
Error checkWatchedGuards(const MemoryDevice &device);

} // namespace streamexecutor::detail
