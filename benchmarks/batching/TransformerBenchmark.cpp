// Decodes tokens with a small transformer of random weights, with plain launches and with a graph
// of one token's 56 launches. The host reads each token before it asks for the next.
#include "OnGpu.h"
#include "Transformer.cu.h"
#include "transformer/DeviceDecoder.h"

namespace streamexecutor::bench {
namespace {

void compareDecoding(Comparison &c, const Updates &updates) {
  const DeviceDecoder decoder(updates.device, Model::makeRandom(), [](const char *name) {
    return MultiKernelLoaderSpec().addCUDAFatbinInMemory(name, kernels::Transformer_cu);
  });
  const auto launchEach = [&](Stream &s) { decoder.thenDecodeToken(s); };
  const Graph graph = getOrDie(updates.device.createGraph(launchEach));
  Stream stream = getOrDie(updates.device.createStream());
  Stream unbatched = getOrDie(updates.device.createStream({.batching = Batching::Off}));

  const std::vector<int> expected = decoder.decode(unbatched, launchEach);
  const std::vector<float> expectedLogits = decoder.readLogits();
  if (!isVaried(expected))
    return c.fail("the model repeats itself, so equal tokens would prove little");

  std::vector<int> tokens;
  c.setOperations(Model::context);
  c.check([&] { return tokens == expected && decoder.readLogits() == expectedLogits; });
  c.ours([&] { tokens = decoder.decode(stream, launchEach); });
  c.baseline(
      "graph",
      [&] { tokens = decoder.decode(stream, [&](Stream &s) { s.thenLaunchGraph(graph); }); },
      speedAtLeast(0.9));
  c.baseline("unbatched", [&] { tokens = decoder.decode(unbatched, launchEach); });
  c.run();
}

[[maybe_unused]] const bool added = addOnGpu("transformer", compareDecoding);

} // namespace
} // namespace streamexecutor::bench
