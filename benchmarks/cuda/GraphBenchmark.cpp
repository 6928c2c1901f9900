// Chains of small kernels as graphs, against launches and against graphs built by hand.
#include "Gpu.h"

#include <cuda_runtime_api.h>

namespace streamexecutor::bench {
namespace {

using RawGraph = cuda::Owner<CUgraphExec, &cuda::Driver::GraphExecDestroy>;

/// Captures the driver's own launches, which is how a program without the library makes a graph.
RawGraph captureChain(const Gpu &gpu, Lane &lane, int steps, bool dependent) {
  CUlaunchAttribute attribute{};
  attribute.id = CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION;
  attribute.value.programmaticStreamSerializationAllowed = 1;
  const CUlaunchConfig config{1, 1, 1, Lane::width, 1, 1, 0, lane.rawStream, &attribute, dependent};
  cudaStreamBeginCapture(lane.rawStream, cudaStreamCaptureModeRelaxed);
  for (int i = 0; i < steps; ++i)
    dieIfError(cu.LaunchKernelEx(&config, (dependent ? gpu.dependentStep : gpu.step).raw,
                                 lane.rawArguments.data(), nullptr));
  CUgraph graph = nullptr;
  cudaStreamEndCapture(lane.rawStream, &graph);
  CUgraphExec executable = nullptr;
  dieIfError(cu.GraphInstantiateWithFlags(&executable, graph, 0));
  dieIfError(cu.GraphDestroy(graph));
  return {executable, {gpu.context}};
}

void compareReplay(Comparison &c, const Gpu &gpu, bool dependent) {
  constexpr int steps = 500;
  const auto kernel = dependent
                          ? gpu.dependentStep.ours.withOptions({.programmaticDependent = true})
                          : gpu.step.ours;
  if (!kernel)
    return c.skip(kernel.takeError().getMessage());
  Lane lane(gpu);
  const Graph graph =
      getOrDie(gpu.device.createGraph([&](Stream &s) { lane.launch(s, *kernel, steps); }));
  const RawGraph raw = captureChain(gpu, lane, steps, dependent);
  lane.expect(c, steps);
  c.ours([&] { dieIfError(lane.stream.thenLaunchGraph(graph).blockHostUntilDone()); });
  const auto launchEach = [&] {
    lane.launchRaw(gpu.step.raw, steps);
    lane.waitRaw();
  };
  const auto launchGraph = [&] {
    dieIfError(cu.GraphLaunch(raw.get(), lane.rawStream));
    lane.waitRaw();
  };
  c.baseline("cuLaunchKernel", launchEach, speedAtLeast(5));
  c.baseline("hand-built", launchGraph, timeAtMost(1.03));
  c.run();
}

/// Ten times the steps, against ten graphs of a tenth the size: linear growth gives a ratio of 1.
void compareGrowth(Comparison &c, const Gpu &gpu, bool update) {
  constexpr int total = 10000;
  Lane lane(gpu);
  lane.expect(c, total);
  const auto inGraphsOf = [&](int steps) {
    return [&, steps] {
      const auto record = [&](Stream &s) { lane.launch(s, gpu.step.ours, steps); };
      Seconds time{};
      for (int done = 0; done < total; done += steps) {
        Graph graph;
        const Seconds built = measure([&] { graph = getOrDie(gpu.device.createGraph(record)); });
        time += update ? measure([&] { dieIfError(graph.update(record)); }) : built;
        dieIfError(lane.stream.thenLaunchGraph(graph).blockHostUntilDone());
      }
      return time;
    };
  };
  c.ours(inGraphsOf(total));
  c.baseline("1000 steps", inGraphsOf(1000), timeAtMost(1.5));
  const auto buildByHand = [&] {
    RawGraph raw;
    const Seconds time = measure([&] { raw = captureChain(gpu, lane, total, false); });
    dieIfError(cu.GraphLaunch(raw.get(), lane.rawStream));
    lane.waitRaw();
    return time;
  };
  if (!update)
    c.baseline("hand-built", buildByHand);
  c.setMinimumRounds(3);
  c.run();
}

[[maybe_unused]] const bool added = [] {
  addOnGpu("graph/chain", [](auto &c, auto &gpu) { compareReplay(c, gpu, false); });
  addOnGpu("graph/dependent-chain", [](auto &c, auto &gpu) { compareReplay(c, gpu, true); });
  addOnGpu("graph/build-10000", [](auto &c, auto &gpu) { compareGrowth(c, gpu, false); });
  return addOnGpu("graph/update-10000", [](auto &c, auto &gpu) { compareGrowth(c, gpu, true); });
}();

} // namespace
} // namespace streamexecutor::bench
