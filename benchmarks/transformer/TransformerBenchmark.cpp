// Decodes tokens on the host and on OpenCL, with kernels that were written for a GPU, against
// OpenMP loops.
#include "support/Comparison.h"
#include "support/FindDevice.h"
#include "transformer/DeviceDecoder.h"
#include "transformer/OpenMpDecoder.h"

#include <algorithm>
#include <cmath>
#include <thread>

namespace streamexecutor::bench {
namespace {

constexpr std::string_view cudaText =
#include "Transformer.cu.inc"
    ;

enum class Queueing { Launches, Graph };

void compareWithOpenMp(Comparison &c, const char *platform, Queueing queueing, Target target) {
  const Expected<Device> found = findDevice(platform);
  if (!found)
    return c.skip(found.takeError().getMessage());
  const Model model = Model::makeRandom();
  const Decoded expected = decodeWithOpenMp(model);
  if (!isVaried(expected.tokens))
    return c.fail("the model repeats itself, so equal tokens would prove little");

  const Device &device = *found;
  const DeviceDecoder decoder(device, model, [](const char *name) {
    return MultiKernelLoaderSpec().addSource(name, Source::cuda(cudaText, "Transformer.cu"));
  });
  std::function<void(Stream &)> queueToken = [&](Stream &s) { decoder.thenDecodeToken(s); };
  if (queueing == Queueing::Graph)
    queueToken = [graph = getOrDie(device.createGraph(queueToken))](Stream &s) {
      s.thenLaunchGraph(graph);
    };
  Stream stream = getOrDie(device.createStream());

  Decoded actual;
  c.setOperations(Model::context);
  // The other side's idle threads spin for some milliseconds, on the cores that this one needs.
  c.prepare([] { std::this_thread::sleep_for(std::chrono::milliseconds(20)); });
  c.ours([&] { actual = {decoder.decode(stream, queueToken), decoder.readLogits()}; });
  c.baseline(
      "OpenMP", [&] { actual = decodeWithOpenMp(model); }, target);
  c.check([&] {
    return actual.tokens == expected.tokens &&
           std::ranges::equal(actual.logits, expected.logits,
                              [](float a, float b) { return std::abs(a - b) < 1e-3F; });
  });
  c.run();
}

SE_COMPARISON("host/transformer/launches", c) {
  compareWithOpenMp(c, "host", Queueing::Launches, speedAtLeast(0.8));
}
SE_COMPARISON("host/transformer/graph", c) {
  compareWithOpenMp(c, "host", Queueing::Graph, speedAtLeast(0.8));
}
SE_COMPARISON("opencl/transformer/launches", c) {
  compareWithOpenMp(c, "opencl", Queueing::Launches, anySpeed());
}

} // namespace
} // namespace streamexecutor::bench
