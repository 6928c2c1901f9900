// Decodes tokens on the host and on OpenCL, with kernels that were written for a GPU, against
// OpenMP loops. Then decodes with half-precision weights on each platform, against floats.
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

MultiKernelLoaderSpec findSource(const char *name) {
  return MultiKernelLoaderSpec().addSource(name, Source::cuda(cudaText, "Transformer.cu"));
}

bool agree(const Decoded &actual, const Decoded &expected) {
  return actual.tokens == expected.tokens &&
         std::ranges::equal(actual.logits, expected.logits,
                            [](float a, float b) { return std::abs(a - b) < 1e-3F; });
}

void compareWithOpenMp(Comparison &c, const char *platform, Queueing queueing, Target target) {
  const Expected<Device> found = findDevice(platform);
  if (!found)
    return c.skip(found.takeError().getMessage());
  const Model model = Model::makeRandom();
  const Decoded expected = decodeWithOpenMp(model);
  if (!isVaried(expected.tokens))
    return c.fail("the model repeats itself, so equal tokens would prove little");

  const Device &device = *found;
  const DeviceDecoder decoder(device, model, findSource);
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
  c.check([&] { return agree(actual, expected); });
  c.run();
}

/// Both sides have weights that halves can hold, so both must decode the same tokens.
void compareWithFloats(Comparison &c, const char *platform, int layers, Target target) {
  const Expected<Device> device = findDevice(platform);
  if (!device)
    return c.skip(device.takeError().getMessage());
  const Model model = Model::makeRandom(Model::Precision::Half, layers);
  const Decoded expected = decodeWithOpenMp(model);
  if (!isVaried(expected.tokens))
    return c.fail("the model repeats itself, so equal tokens would prove little");

  const DeviceDecoder halves(*device, model, findSource, Model::Precision::Half);
  const DeviceDecoder floats(*device, model, findSource, Model::Precision::Float);
  Stream stream = getOrDie(device->createStream());
  Decoded actual;
  const auto decodeWith = [&](const DeviceDecoder &decoder) {
    actual = {decoder.decode(stream, [&](Stream &s) { decoder.thenDecodeToken(s); }),
              decoder.readLogits()};
  };
  c.setOperations(Model::context);
  c.ours([&] { decodeWith(halves); });
  c.baseline(
      "floats", [&] { decodeWith(floats); }, target);
  c.check([&] { return agree(actual, expected); });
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
SE_COMPARISON("host/transformer/half", c) { compareWithFloats(c, "host", 4, speedAtLeast(1)); }
// With 100 MB of floats, which are too many for the cores' own caches.
SE_COMPARISON("host/transformer/half-deep", c) {
  compareWithFloats(c, "host", 32, speedAtLeast(1));
}
SE_COMPARISON("opencl/transformer/half", c) { compareWithFloats(c, "opencl", 4, anySpeed()); }
SE_COMPARISON("cuda/transformer/half", c) { compareWithFloats(c, "cuda", 4, anySpeed()); }

} // namespace
} // namespace streamexecutor::bench
