// A loop of small kernels, written with plain launches, on a stream that batches and on one that
// does not. On CUDA the first is two to three times as fast. Other platforms do not batch.
#include "springs.kernels.h"

#include <chrono>
#include <cmath>
#include <cstdio>
#include <vector>

namespace se = streamexecutor;
using Memory = se::GlobalDeviceMemory<float>;

int main() {
  constexpr int n = 64;
  constexpr int steps = 5000;
  constexpr float dt = 3.14159265f / steps; // Half a swing in all.
  const se::Device device = getOrDie(se::PlatformManager::getDefaultDevice());
  const auto k = getOrDie(kernels::springs::load(device));
  const Memory place = getOrDie(device.allocateDeviceMemory<float>(n));
  const Memory speed = getOrDie(device.allocateDeviceMemory<float>(n));

  const auto swing = [&](const char *name, se::Batching batching) {
    se::Stream stream = getOrDie(device.createStream({.batching = batching}));
    std::vector<float> result(n);
    const auto start = std::chrono::steady_clock::now();
    stream.thenFill(place, 1).thenFill(speed, 0);
    for (int step = 0; step < steps; ++step)
      stream.thenLaunch(n, 1, k.pull, speed, place, dt).thenLaunch(n, 1, k.move, place, speed, dt);
    dieIfError(stream.thenCopyD2H(place, result).blockHostUntilDone());
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    std::printf("%-4s %d launches on %s: %.2f ms\n", name, 2 * steps, device.getInfo().id.c_str(),
                time.count());
    return result;
  };
  const std::vector<float> batched = swing("Auto", se::Batching::Auto); // The default.
  const std::vector<float> direct = swing("Off", se::Batching::Off);

  const bool right = batched == direct && std::abs(batched[0] + 1) < 1e-3f;
  std::puts(right ? "identical results" : "WRONG RESULTS");
  return right ? 0 : 1;
}
