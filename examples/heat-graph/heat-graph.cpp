// Heat spreading along a rod, in thousands of small steps: launched one by one, then as a graph.
#include "rod.kernels.h"

#include <chrono>
#include <cstdio>
#include <vector>

namespace se = streamexecutor;
using Memory = se::GlobalDeviceMemory<float>;

int main() {
  constexpr int n = 256;
  constexpr int stepsPerGraph = 500;
  constexpr int replays = 10;
  const se::Device device = getOrDie(se::PlatformManager::getDefaultDevice());
  se::Stream stream = getOrDie(device.createStream());
  const auto k = getOrDie(kernels::rod::load(device));
  const Memory a = getOrDie(device.allocateDeviceMemory<float>(n));
  const Memory b = getOrDie(device.allocateDeviceMemory<float>(n));

  // The same code queues the steps on a real stream and records them in a graph.
  const auto queueSteps = [&](se::Stream &s) {
    for (int step = 0; step < stepsPerGraph; step += 2)
      s.thenLaunchFor(n, k.diffuse, b, a, n).thenLaunchFor(n, k.diffuse, a, b, n);
  };
  const se::Graph graph = getOrDie(device.createGraph(queueSteps));

  const auto solve = [&](const char *way, auto queue) {
    queue(); // Warms up.
    dieIfError(stream.thenFill(a, 0).thenFill(a.asSlice().slice(0, 1), 100).blockHostUntilDone());
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < replays; ++i)
      queue();
    std::vector<float> heat(n);
    dieIfError(stream.thenCopyD2H(a, heat).blockHostUntilDone());
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    std::printf("%-6s %d steps on %s: %.2f ms\n", way, replays * stepsPerGraph,
                device.getInfo().id.c_str(), time.count());
    return heat;
  };
  const std::vector<float> eager = solve("eager", [&] { queueSteps(stream); });
  const std::vector<float> replayed = solve("graph", [&] { stream.thenLaunchGraph(graph); });

  const bool right = eager == replayed && eager[50] > 30 && eager[50] < 33; // 100 erfc(1/sqrt 2)
  std::puts(right ? "identical results" : "WRONG RESULTS");
  return right ? 0 : 1;
}
