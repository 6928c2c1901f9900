/// \file
/// The message for threads that wait for each other at different places.
#pragma once

#include <streamexecutor/detail/HostScheduler.h>

#include <cstdint>
#include <string>

namespace streamexecutor::kit {

/// "(x, y, z)", for a block or thread that is numbered with x fastest.
std::string formatIndex(std::uint64_t index, const std::uint32_t (&size)[3]);

/// Writes the call's message. If the two threads are one, its mask leaves out its own lane.
void reportDeadlock(const SeHostCall &call, std::uint64_t block, std::uint32_t thread,
                    const SeHostWait &wait, std::uint32_t other, const SeHostWait &otherWait,
                    const char *advice = "") noexcept;

} // namespace streamexecutor::kit
