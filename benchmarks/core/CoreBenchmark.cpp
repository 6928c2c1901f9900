// What the core itself costs, in time and in memory.
#include "support/Comparison.h"

#include <streamexecutor/StreamExecutor.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <malloc.h>
#include <random>
#include <thread>

namespace {

namespace se = streamexecutor;
using namespace se::bench;
using namespace std::chrono_literals;
using se::getOrDie;
using Memory = se::GlobalDeviceMemory<float>;
using Saxpy = se::Kernel<float, se::GlobalDeviceMemory<const float>, Memory, unsigned>;

constexpr unsigned batch = 10'000;
constexpr double mebibyte = 1 << 20;

se::Device getNullDevice() {
  // The C library makes locks cheaper until a second thread starts, and real platforms start one.
  std::thread([] {}).join();
  const auto programs = std::filesystem::canonical("/proc/self/exe").parent_path();
  const se::Platform *platform =
      getOrDie(se::PlatformManager::loadPlugin(programs / "../lib/libse_platform_null.so"));
  return getOrDie(platform->getDevice(0));
}

struct Workload {
  static se::MultiKernelLoaderSpec makeSpec() {
    se::MultiKernelLoaderSpec spec;
    spec.addImage("saxpy", "null", std::array<std::byte, 1>{});
    spec.addHostKernel("saxpy", [](const se::HostThread &, float a, const float *x, float *y,
                                   unsigned) { *y += a * *x; });
    return spec;
  }

  se::Device device;
  se::Stream stream = getOrDie(device.createStream());
  Saxpy saxpy = getOrDie(device.createKernel<Saxpy>(makeSpec()));
  Memory x = getOrDie(device.allocateDeviceMemory<float>(256));
  Memory y = getOrDie(device.allocateDeviceMemory<float>(256));
};

/// Times `step`, and checks that each call of it reached the plugin as `launchesEach` launches.
template <typename Step>
void timeSteps(Comparison &comparison, const Workload &work, unsigned launchesEach, Step step) {
  std::uint64_t before = 0;
  comparison.setOperations(batch);
  comparison.prepare([&] { before = work.device.getStats().launches; });
  comparison.ours([&] {
    for (unsigned i = 0; i < batch; ++i)
      step();
  });
  comparison.check([&] {
    return !work.stream.blockHostUntilDone() &&
           work.device.getStats().launches == before + batch * launchesEach;
  });
  comparison.run();
}

SE_COMPARISON("core/launch", comparison) {
  Workload w{getNullDevice()};
  comparison.setTimeLimit(30ns);
  timeSteps(comparison, w, 1, [&] { w.stream.thenLaunch(256, 1, w.saxpy, 2.0f, w.x, w.y, 256U); });
}

SE_COMPARISON("core/launchFor", comparison) {
  Workload w{getNullDevice()};
  comparison.setTimeLimit(30ns);
  timeSteps(comparison, w, 1, [&] { w.stream.thenLaunchFor(256, w.saxpy, 2.0f, w.x, w.y, 256U); });
}

SE_COMPARISON("core/allocate-free", comparison) {
  Workload w{getNullDevice()};
  timeSteps(comparison, w, 0, [&] { getOrDie(w.stream.allocate<float>(1 << 18)); });
}

SE_COMPARISON("core/allocate-launch-free", comparison) {
  Workload w{getNullDevice()};
  timeSteps(comparison, w, 1, [&] {
    w.stream.thenLaunch(256, 1, w.saxpy, 2.0f, w.x, getOrDie(w.stream.allocate<float>(1 << 18)),
                        256U);
  });
}

double getHeapBytes() {
  const struct mallinfo2 heap = mallinfo2();
  return static_cast<double>(heap.uordblks + heap.hblkhd);
}

// On the host platform, where work is really pending when its memory is dropped.
SE_COMPARISON("core/million-steps", comparison) {
  Workload w{getOrDie(se::PlatformManager::getDevice("host"))};
  w.stream.thenFill(w.x, 1.0f).thenFill(w.y, 0.0f);
  const auto getPeakOver = [&](unsigned steps) {
    double peak = 0;
    for (unsigned step = 0; step < steps; ++step) {
      const Memory temporary = getOrDie(w.stream.allocate<float>(1024));
      w.stream.thenFill(temporary.asSlice().slice(0, 1), 1.0f)
          .thenLaunch(1, 1, w.saxpy, 1.0f, temporary, w.y, 1U);
      if (step % 1000 == 0)
        peak = std::max(peak, getHeapBytes() + w.device.getStats().bytesReserved);
    }
    return peak;
  };
  const double early = getPeakOver(100'000);
  const double late = getPeakOver(900'000);
  std::array<float, 1> total{};
  se::dieIfError(w.device.synchronousCopyD2H(w.y, total, 1));
  if (total[0] != 1e6f)
    return comparison.fail("the steps do not add up to a million");
  comparison.report("MiB of heap and pool gained after the first 100,000",
                    (late - early) / mebibyte, atMost(1));
}

/// Replaces random buffers of a set with new ones, whose sizes are spread evenly over the octaves.
void measureWaste(Comparison &comparison, std::size_t bufferCount, double largestBytes) {
  Workload w{getNullDevice()};
  se::dieIfError(w.device.trimMemory());
  std::mt19937 random(1);
  std::uniform_real_distribution<double> exponent(8, std::log2(largestBytes));
  std::vector<Memory> buffers(bufferCount);
  double peakInUse = 0;
  double peakReserved = 0;
  for (unsigned step = 0; step < 200'000; ++step) {
    Memory &buffer = buffers[random() % bufferCount];
    const auto bytes = static_cast<std::size_t>(std::exp2(exponent(random)));
    buffer = {};
    buffer = getOrDie(w.stream.allocate<float>(bytes / sizeof(float)));
    w.stream.thenLaunch(1, 1, w.saxpy, 2.0f, w.x, buffer, 1U);
    const se::DeviceStats stats = w.device.getStats();
    peakInUse = std::max<double>(peakInUse, stats.bytesInUse);
    peakReserved = std::max<double>(peakReserved, stats.bytesReserved);
  }
  if (const se::Error error = w.stream.blockHostUntilDone())
    return comparison.fail(error.getMessage());
  comparison.report("peak MiB in use", peakInUse / mebibyte);
  comparison.report("reserved", peakReserved / mebibyte);
  comparison.report("ratio past 64 MiB", (peakReserved - 64 * mebibyte) / peakInUse, atMost(1.25));
}

SE_COMPARISON("core/mixed-sizes/few-large", c) { measureWaste(c, 64, 256 * mebibyte); }
SE_COMPARISON("core/mixed-sizes/many-small", c) { measureWaste(c, 4096, 4 * mebibyte); }

} // namespace
