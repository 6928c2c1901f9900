// Kernels written as C++ callables: launch cost, bandwidth, graphs and copies.
#include "Host.h"

#include <oneapi/tbb/blocked_range.h>
#include <oneapi/tbb/parallel_for.h>

#include <cstring>

extern "C" void runOpenMpSaxpy(float a, const float *x, float *y, std::size_t count);

namespace streamexecutor::bench {
namespace {

auto createSaxpy(const Device &device) {
  const auto saxpy = [](const HostThread &t, float a, const float *x, float *y, std::size_t n) {
    if (t.globalX() < n)
      y[t.globalX()] += a * x[t.globalX()];
  };
  return getOrDie(device.createKernel<Kernel<float, Floats, Floats, std::size_t>>(
      MultiKernelLoaderSpec().addHostKernel("saxpy", saxpy)));
}

void compareLaunches(Comparison &comparison, std::size_t count, Target target) {
  constexpr int steps = 10000;
  Saxpy data(count);
  const auto kernel = createSaxpy(data.device);
  data.describe(comparison, steps);
  comparison.ours([&] { data.run(kernel, steps); });
  comparison.baseline(
      "OpenMP",
      [x = data.getX(), y = data.getY(), count] {
        for (int step = 0; step < steps; ++step)
          runOpenMpSaxpy(Saxpy::a, x, y, count);
      },
      target);
  comparison.run();
}

SE_COMPARISON("host/tiny-launches/64", comparison) {
  compareLaunches(comparison, 64, speedAtLeast(10));
}
SE_COMPARISON("host/tiny-launches/1024", comparison) {
  compareLaunches(comparison, 1024, speedAtLeast(10));
}

SE_COMPARISON("host/saxpy/2^25", comparison) {
  constexpr int steps = 3;
  Saxpy data(std::size_t{1} << 25);
  const auto kernel = createSaxpy(data.device);
  const float *x = data.getX();
  float *y = data.getY();
  data.describe(comparison, steps);
  comparison.setBytes(12.0 * data.count);
  comparison.ours([&] { data.run(kernel, steps); });
  comparison.baseline(
      "OpenMP",
      [&] {
        for (int step = 0; step < steps; ++step)
          runOpenMpSaxpy(Saxpy::a, x, y, data.count);
      },
      speedAtLeast(0.95));
  comparison.baseline(
      "oneTBB",
      [&] {
        for (int step = 0; step < steps; ++step)
          tbb::parallel_for(tbb::blocked_range<std::size_t>(0, data.count), [=](const auto &range) {
            for (std::size_t i = range.begin(); i < range.end(); ++i)
              y[i] += Saxpy::a * x[i];
          });
      },
      speedAtLeast(0.95));
  comparison.run();
}

SE_COMPARISON("host/graph/500", comparison) {
  constexpr int nodes = 500, replays = 20;
  Saxpy data(64);
  const auto kernel = createSaxpy(data.device);
  const Graph graph =
      getOrDie(data.device.createGraph([&](Stream &s) { data.queue(s, kernel, nodes); }));
  data.describe(comparison, nodes * replays);
  comparison.ours([&] {
    for (int replay = 0; replay < replays; ++replay)
      dieIfError(data.stream.thenLaunchGraph(graph).blockHostUntilDone());
  });
  comparison.baseline(
      "eager",
      [&] {
        for (int replay = 0; replay < replays; ++replay)
          data.run(kernel, nodes);
      },
      speedAtLeast(2));
  comparison.run();
}

SE_COMPARISON("host/copy/128MiB", comparison) {
  Saxpy data(std::size_t{1} << 25);
  data.describe(comparison, 1);
  comparison.setBytes(4.0 * data.count);
  comparison.check([&] { return std::equal(data.getX(), data.getX() + data.count, data.getY()); });
  comparison.ours(
      [&] { dieIfError(data.stream.thenCopyD2D(data.x, data.y).blockHostUntilDone()); });
  comparison.baseline("memcpy", [&] { std::memcpy(data.getY(), data.getX(), 4 * data.count); });
  comparison.run();
}

} // namespace
} // namespace streamexecutor::bench
