// What batching costs a program that stops calling: how late a held launch runs, and the CPU that
// the library uses afterwards.
#include "OnGpu.h"

#include <algorithm>
#include <atomic>
#include <ctime>
#include <thread>

namespace streamexecutor::bench {
namespace {

using namespace std::chrono_literals;

/// Launches kernels that tell the host, through pinned memory, that they have run.
class Signals {
public:
  explicit Signals(const Device &device)
      : stream_(getOrDie(device.createStream())),
        latest_(getOrDie(device.allocateHostMemory<unsigned>(1))),
        signal_(getOrDie(getOrDie(device.compile(Source::cuda(R"(
          __global__ void signal(unsigned long long address, unsigned number) {
            *(volatile unsigned *)address = number;
          })")))
                             .getKernel<Signal>("signal"))) {
    *latest_.getPointer() = 0;
  }

  /// The time from the last of `launches` until the host sees that it has run, with no call
  /// between.
  Seconds timeLastOf(int launches) {
    const auto address = reinterpret_cast<std::uintptr_t>(latest_.getPointer());
    for (int i = 0; i < launches; ++i)
      stream_.thenLaunch(1, 1, signal_, address, ++count_);
    const auto start = std::chrono::steady_clock::now();
    Seconds waited{};
    while (std::atomic_ref(*latest_.getPointer()).load() != count_ && waited < 1s)
      waited = std::chrono::steady_clock::now() - start;
    hasTimedOut_ = hasTimedOut_ || waited >= 1s;
    dieIfError(stream_.blockHostUntilDone());
    return waited;
  }
  bool hasTimedOut() const { return hasTimedOut_; }

private:
  using Signal = Kernel<unsigned long long, unsigned>;

  Stream stream_;
  RegisteredHostMemory<unsigned> latest_;
  Signal signal_;
  unsigned count_ = 0;
  bool hasTimedOut_ = false;
};

void measureDelay(Comparison &c, const Updates &updates, int launches, Seconds pause) {
  Signals signals(updates.device);
  for (int i = 0; i < 200; ++i)
    signals.timeLastOf(launches);
  std::vector<double> delays(200);
  for (double &delay : delays) {
    std::this_thread::sleep_for(pause);
    delay = signals.timeLastOf(launches).count() * 1e6;
  }
  if (signals.hasTimedOut())
    return c.fail("a launch never ran");
  std::ranges::sort(delays);
  c.report("median us", delays[delays.size() / 2], atMost(50));
  c.report("95th percentile us", delays[delays.size() * 95 / 100]);
}

void measureIdleCpu(Comparison &c, const Updates &updates) {
  Signals signals(updates.device);
  for (int i = 0; i < 10; ++i)
    signals.timeLastOf(100);
  constexpr Seconds idleTime = 500ms;
  const std::clock_t start = std::clock();
  std::this_thread::sleep_for(idleTime);
  const double used = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  c.report("percent of a core", 100 * used / idleTime.count(), atMost(0.5));
}

[[maybe_unused]] const bool added = [] {
  addOnGpu("delay/first-launch", [](auto &c, auto &updates) { measureDelay(c, updates, 1, 0s); });
  addOnGpu("delay/held-launch", [](auto &c, auto &updates) { measureDelay(c, updates, 8, 0s); });
  // After a pause the timer's thread has gone to sleep.
  addOnGpu("delay/held-launch-after-a-pause",
           [](auto &c, auto &updates) { measureDelay(c, updates, 8, 3ms); });
  return addOnGpu("idle", measureIdleCpu);
}();

} // namespace
} // namespace streamexecutor::bench
