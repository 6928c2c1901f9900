// The solver of examples/heat-graph with plain launches, against its graph.
#include "OnGpu.h"

namespace streamexecutor::bench {
namespace {

constexpr const char *source = R"(
__global__ void diffuse(float *next, const float *now, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    next[i] = i == 0 || i == n - 1 ? now[i] : now[i] + 0.25f * (now[i - 1] - 2 * now[i] + now[i + 1]);
})";

void compareHeat(Comparison &c, const Updates &updates) {
  using Diffuse = Kernel<Floats, GlobalDeviceMemory<const float>, int>;
  constexpr int n = 256;
  constexpr int stepsPerGraph = 500;
  constexpr int replays = 10;
  const Device &device = updates.device;
  Stream stream = getOrDie(device.createStream());
  const Diffuse diffuse =
      getOrDie(getOrDie(device.compile(Source::cuda(source))).getKernel<Diffuse>("diffuse"));
  const Floats a = getOrDie(device.allocateDeviceMemory<float>(n));
  const Floats b = getOrDie(device.allocateDeviceMemory<float>(n));
  const auto queueSteps = [&](Stream &s) {
    for (int step = 0; step < stepsPerGraph; step += 2)
      s.thenLaunchFor(n, diffuse, b, a, n).thenLaunchFor(n, diffuse, a, b, n);
  };
  const Graph graph = getOrDie(device.createGraph(queueSteps));

  std::vector<float> heat(n);
  const auto solve = [&](auto queue) {
    stream.thenFill(a, 0).thenFill(a.asSlice().slice(0, 1), 100);
    for (int i = 0; i < replays; ++i)
      queue();
    dieIfError(stream.thenCopyD2H(a, heat).blockHostUntilDone());
  };
  const auto solveWithGraph = [&] { solve([&] { stream.thenLaunchGraph(graph); }); };
  solveWithGraph();
  const std::vector<float> expected = heat;

  c.setOperations(replays * stepsPerGraph);
  c.prepare([&] { heat.assign(n, 0); });
  c.check([&] { return heat == expected && heat[50] > 30 && heat[50] < 33; }); // 100 erfc(1/sqrt 2)
  c.ours([&] { solve([&] { queueSteps(stream); }); });
  c.baseline("graph", solveWithGraph, speedAtLeast(0.9));
  c.run();
}

[[maybe_unused]] const bool added = addOnGpu("heat", compareHeat);

} // namespace
} // namespace streamexecutor::bench
