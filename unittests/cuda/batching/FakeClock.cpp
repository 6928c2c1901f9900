#include "FakeClock.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <ctime>

namespace streamexecutor::test::fake {
namespace {

/// Far ahead of the kernel's clock, so that a wait with a timeout does not end at once.
constinit std::atomic<std::int64_t> now = std::int64_t{1} << 60;
constinit std::atomic<std::size_t> reads = 0;

} // namespace

void advanceClock(std::chrono::nanoseconds time) { now += time.count(); }
std::size_t countClockReads() { return reads; }

} // namespace streamexecutor::test::fake

// The program's definition takes the place of the C library's, for the plugin too.
extern "C" [[gnu::visibility("default")]] int clock_gettime(clockid_t clock,
                                                            timespec *time) noexcept {
  using namespace streamexecutor::test::fake;
  if (clock != CLOCK_MONOTONIC)
    return static_cast<int>(syscall(SYS_clock_gettime, clock, time));
  // Relaxed, so that reading the clock hides no race from TSan.
  reads.fetch_add(1, std::memory_order_relaxed);
  const std::int64_t nanoseconds = now.load(std::memory_order_relaxed);
  *time = {nanoseconds / 1'000'000'000, nanoseconds % 1'000'000'000};
  return 0;
}
