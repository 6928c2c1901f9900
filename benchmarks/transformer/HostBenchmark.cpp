// Decodes tokens on the host with kernels that were written for a GPU, against OpenMP loops.
#include "support/Comparison.h"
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

void compareWithOpenMp(Comparison &c, Queueing queueing) {
  const Model model = Model::makeRandom();
  const Decoded expected = decodeWithOpenMp(model);
  if (!isVaried(expected.tokens))
    return c.fail("the model repeats itself, so equal tokens would prove little");

  const Device device = getOrDie(PlatformManager::getDevice("host"));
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
      "OpenMP", [&] { actual = decodeWithOpenMp(model); }, speedAtLeast(0.8));
  c.check([&] {
    return actual.tokens == expected.tokens &&
           std::ranges::equal(actual.logits, expected.logits,
                              [](float a, float b) { return std::abs(a - b) < 1e-3F; });
  });
  c.run();
}

SE_COMPARISON("host/transformer/launches", c) { compareWithOpenMp(c, Queueing::Launches); }
SE_COMPARISON("host/transformer/graph", c) { compareWithOpenMp(c, Queueing::Graph); }

} // namespace
} // namespace streamexecutor::bench
