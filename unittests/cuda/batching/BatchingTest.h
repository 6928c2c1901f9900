/// \file
/// A fixture for the real library and plugin on FakeDriver and FakeClock. Each launch carries the
/// next number, so the driver's log shows what it has been given and in what order.
#pragma once

#include "FakeClock.h"
#include "FakeDriver.h"
#include "support/Assertions.h"

#include <streamexecutor/StreamExecutor.h>

#include <functional>

namespace streamexecutor::test {

using Numbered = Kernel<std::uint32_t>;
using Log = std::vector<fake::Work>;

/// Whether `condition` comes true within half a minute of real time.
bool eventually(const std::function<bool()> &condition);
std::vector<std::uint32_t> getNumbers(const Log &log);
/// The numbers from `first` to `last`.
std::vector<std::uint32_t> countUp(std::uint32_t first, std::uint32_t last);
std::size_t countFromGraphs(const Log &log);

class BatchingTest : public testing::Test {
protected:
  void TearDown() override;

  template <typename KernelT = Numbered> KernelT load(const char *name) const {
    return take(device.createKernel<KernelT>(
        MultiKernelLoaderSpec().addCUDAPTXInMemory(name, {{{9, 0}, fake::ptx}})));
  }

  void launch(Stream &on, const Numbered &kernel, int times = 1);
  /// How many launches have been queued that the driver does not have.
  std::size_t countHeld() const { return queued + driverHead_ - fake::getCounts().launches; }
  /// A stream that is idle, and holds every launch of a, b and c after its next one.
  Stream createWarmStream(Batching batching = Batching::Auto);
  /// Launches until the stream holds one, waits for it, and starts the log and the numbers afresh.
  void warmUp(Stream &on);
  /// Whether the stream holds a launch in a burst of a few hundred.
  bool holdsAny(Stream &on, const Numbered &kernel);
  /// Queues three launches on an idle, warm stream, which holds the last two.
  void holdTwo(Stream &on);
  /// Runs `loop` until it has every chain that it will get, and starts afresh.
  void settle(Stream &on, const std::function<void()> &loop);
  void startAfresh();

  /// Runs `body` in a new process, for what lasts as long as one. It must make its own streams.
  static void runAlone(const std::function<void()> &body);

  const Device device = take(PlatformManager::getDevice("cuda"));
  const Numbered a = load("a"), b = load("b"), c = load("c");
  std::uint32_t queued = 0; ///< The number of the latest launch.

private:
  std::size_t driverHead_ = fake::getCounts().launches;
};

} // namespace streamexecutor::test
