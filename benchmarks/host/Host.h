/// \file
/// What the host benchmarks share.
#pragma once

#include "support/Comparison.h"

#include <streamexecutor/StreamExecutor.h>

#include <algorithm>
#include <chrono>
#include <thread>

namespace streamexecutor::bench {

using Floats = GlobalDeviceMemory<float>;

/// Vectors for `y += a * x`, which every side of a comparison works on in place.
class Saxpy {
public:
  static constexpr float a = 2;

  explicit Saxpy(std::size_t count)
      : count(count), x(getOrDie(device.allocateDeviceMemory<float>(count))),
        y(getOrDie(device.allocateDeviceMemory<float>(count))) {
    stream.thenFill(x, 1.5F);
  }

  /// Sets up a comparison whose samples each do `steps` steps.
  void describe(Comparison &comparison, int steps) {
    comparison.setOperations(steps);
    comparison.prepare([this] {
      dieIfError(stream.thenFill(y, 1.0F).blockHostUntilDone());
      // The other side's idle threads spin for some milliseconds, on the cores that this one needs.
      std::this_thread::sleep_for(std::chrono::milliseconds(20));
    });
    comparison.check([this, steps] {
      return std::all_of(getY(), getY() + count, [&](float v) { return v == 1 + 3.0F * steps; });
    });
  }

  /// Queues `steps` launches of a kernel that takes (a, x, y, count).
  template <typename KernelT>
  Stream &queue(Stream &target, const KernelT &kernel, int steps) const {
    const std::size_t block = std::min<std::size_t>(count, 256);
    for (int step = 0; step < steps; ++step)
      target.thenLaunch(block, (count + block - 1) / block, kernel, a, x, y, count);
    return target;
  }

  template <typename KernelT> void run(const KernelT &kernel, int steps) {
    dieIfError(queue(stream, kernel, steps).blockHostUntilDone());
  }

  const float *getX() const { return getOrDie(x.getDevicePointer()); }
  float *getY() const { return getOrDie(y.getDevicePointer()); }

  const Device device = getOrDie(PlatformManager::getDevice("host"));
  Stream stream = getOrDie(device.createStream());
  const std::size_t count;
  Floats x;
  Floats y;
};

} // namespace streamexecutor::bench
