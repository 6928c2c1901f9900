/// \file
/// Stops the monotonic clock of the whole process, so that a launch stays held until a test moves
/// time on. Sleeps still take real time.
#pragma once

#include <chrono>
#include <cstddef>

namespace streamexecutor::test::fake {

void advanceClock(std::chrono::nanoseconds time);
/// How often any thread has read the clock.
std::size_t countClockReads();

} // namespace streamexecutor::test::fake
