// Decodes tokens with a small transformer of random weights, with plain launches and with a graph
// of one token's 56 launches. The host reads each token before it asks for the next.
#include "OnGpu.h"
#include "Transformer.cu.h"

#include <cmath>
#include <random>
#include <set>

namespace streamexecutor::bench {
namespace {

constexpr int width = 256;
constexpr int heads = 4;
constexpr int headWidth = width / heads;
constexpr int hiddenWidth = 4 * width;
constexpr int layerCount = 4;
constexpr int words = 2048;
constexpr int context = 64;

class Transformer {
public:
  explicit Transformer(const Device &device) : device_(device) {
    for (int i = 0; i < layerCount; ++i)
      layers_.push_back({makeRandom(width, 1), makeMatrix(3 * width, width),
                         makeMatrix(width, width), makeRandom(width, 1),
                         makeMatrix(hiddenWidth, width), makeMatrix(width, hiddenWidth),
                         allocate(context * width), allocate(context * width)});
  }

  /// Decodes a whole context. `queueToken(stream)` queues what thenDecodeToken does.
  std::vector<int> decode(Stream &stream, auto queueToken) const {
    std::vector<int> tokens(context);
    stream.thenFill(token_, 1).thenFill(position_, 0);
    for (int &token : tokens) {
      queueToken(stream);
      dieIfError(stream.thenCopyD2H(token_, std::span(&token, 1)).blockHostUntilDone());
    }
    return tokens;
  }

  void thenDecodeToken(Stream &s) const {
    s.thenLaunch(width, 1, embed_, x_, wordVectors_, placeVectors_, token_, position_);
    for (const Layer &layer : layers_) {
      s.thenLaunch(width, 1, layerNorm_, normed_, x_, layer.attentionGain);
      thenMultiply(s, queryKeyValue_, layer.toQueryKeyValue, normed_);
      s.thenLaunch(width, 1, storeKeyValue_, layer.keys, layer.values, queryKeyValue_, position_);
      s.thenLaunch(32, {context, heads}, score_, scores_, queryKeyValue_, layer.keys, position_,
                   headWidth);
      s.thenLaunch(context, heads, softmax_, scores_, position_);
      s.thenLaunch(headWidth, heads, attend_, attended_, scores_, layer.values, position_, context);
      thenMultiply(s, change_, layer.fromAttention, attended_);
      s.thenLaunch(width, 1, add_, x_, change_);

      s.thenLaunch(width, 1, layerNorm_, normed_, x_, layer.hiddenGain);
      thenMultiply(s, hidden_, layer.toHidden, normed_);
      s.thenLaunch(width, hiddenWidth / width, gelu_, hidden_);
      thenMultiply(s, change_, layer.fromHidden, hidden_);
      s.thenLaunch(width, 1, add_, x_, change_);
    }
    s.thenLaunch(width, 1, layerNorm_, normed_, x_, finalGain_);
    thenMultiply(s, logits_, toLogits_, normed_);
    s.thenLaunch(256, 1, choose_, token_, position_, logits_, words);
  }

  std::vector<float> readLogits() const {
    std::vector<float> logits(words);
    dieIfError(device_.synchronousCopyD2H(logits_, logits));
    return logits;
  }

private:
  using In = GlobalDeviceMemory<const float>;
  using Int = GlobalDeviceMemory<int>;
  using IntIn = GlobalDeviceMemory<const int>;
  struct Layer {
    Floats attentionGain, toQueryKeyValue, fromAttention, hiddenGain, toHidden, fromHidden;
    Floats keys, values;
  };

  void thenMultiply(Stream &s, const Floats &out, const Floats &matrix, const Floats &x) const {
    constexpr unsigned rowsPerBlock = 4;
    s.thenLaunch(32 * rowsPerBlock, out.getElementCount() / rowsPerBlock, multiply_, out, matrix, x,
                 x.getElementCount());
  }
  template <typename... Parameters> Kernel<Parameters...> load(const char *name) const {
    return getOrDie(device_.createKernel<Kernel<Parameters...>>(
        MultiKernelLoaderSpec().addCUDAFatbinInMemory(name, kernels::Transformer_cu)));
  }
  Floats allocate(int count) const { return getOrDie(device_.allocateDeviceMemory<float>(count)); }
  Floats makeRandom(int count, float deviation) {
    std::normal_distribution<float> normal(0, deviation);
    std::vector<float> values(count);
    for (float &value : values)
      value = normal(random_);
    Floats memory = allocate(count);
    dieIfError(device_.synchronousCopyH2D(values, memory));
    return memory;
  }
  Floats makeMatrix(int rows, int columns) {
    return makeRandom(rows * columns, 1 / std::sqrt(static_cast<float>(columns)));
  }

  const Device device_;
  std::mt19937 random_{1};

  const Kernel<Floats, In, In, IntIn, IntIn> embed_ = load<Floats, In, In, IntIn, IntIn>("embed");
  const Kernel<Floats, In, In> layerNorm_ = load<Floats, In, In>("layerNorm");
  const Kernel<Floats, Floats, In, IntIn> storeKeyValue_ =
      load<Floats, Floats, In, IntIn>("storeKeyValue");
  const Kernel<Floats, In> add_ = load<Floats, In>("add");
  const Kernel<Floats, In, In, int> multiply_ = load<Floats, In, In, int>("multiply");
  const Kernel<Floats> gelu_ = load<Floats>("gelu");
  const Kernel<Floats, In, In, IntIn, int> score_ = load<Floats, In, In, IntIn, int>("score");
  const Kernel<Floats, IntIn> softmax_ = load<Floats, IntIn>("softmax");
  const Kernel<Floats, In, In, IntIn, int> attend_ = load<Floats, In, In, IntIn, int>("attend");
  const Kernel<Int, Int, In, int> choose_ = load<Int, Int, In, int>("choose");

  const Floats wordVectors_ = makeRandom(words * width, 1);
  const Floats placeVectors_ = makeRandom(context * width, 1);
  const Floats finalGain_ = makeRandom(width, 1);
  const Floats toLogits_ = makeMatrix(words, width);
  std::vector<Layer> layers_;

  // The token and its position stay on the device, so that one graph serves every token.
  const Int token_ = getOrDie(device_.allocateDeviceMemory<int>(1));
  const Int position_ = getOrDie(device_.allocateDeviceMemory<int>(1));
  const Floats x_ = allocate(width), normed_ = allocate(width), attended_ = allocate(width);
  const Floats change_ = allocate(width), queryKeyValue_ = allocate(3 * width);
  const Floats scores_ = allocate(heads * context), hidden_ = allocate(hiddenWidth);
  const Floats logits_ = allocate(words);
};

void compareDecoding(Comparison &c, const Updates &updates) {
  const Transformer model(updates.device);
  const auto launchEach = [&](Stream &s) { model.thenDecodeToken(s); };
  const Graph graph = getOrDie(updates.device.createGraph(launchEach));
  Stream stream = getOrDie(updates.device.createStream());
  Stream unbatched = getOrDie(updates.device.createStream({.batching = Batching::Off}));

  const std::vector<int> expected = model.decode(unbatched, launchEach);
  const std::vector<float> expectedLogits = model.readLogits();
  if (std::set(expected.begin(), expected.end()).size() < context / 4)
    return c.fail("the model repeats itself, so equal tokens would prove little");

  std::vector<int> tokens;
  c.setOperations(context);
  c.check([&] { return tokens == expected && model.readLogits() == expectedLogits; });
  c.ours([&] { tokens = model.decode(stream, launchEach); });
  c.baseline(
      "graph", [&] { tokens = model.decode(stream, [&](Stream &s) { s.thenLaunchGraph(graph); }); },
      speedAtLeast(0.9));
  c.baseline("unbatched", [&] { tokens = model.decode(unbatched, launchEach); });
  c.run();
}

[[maybe_unused]] const bool added = addOnGpu("transformer", compareDecoding);

} // namespace
} // namespace streamexecutor::bench
