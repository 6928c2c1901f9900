#include "transformer/DeviceDecoder.h"

namespace streamexecutor::bench {

DeviceDecoder::DeviceDecoder(const Device &device, const Model &model, const FindCode &findCode,
                             Model::Precision precision)
    : device_(device), precision_(precision), wordVectors_(upload(model.wordVectors)),
      placeVectors_(upload(model.placeVectors)), finalGain_(upload(model.finalGain)),
      toLogits_(uploadMatrix(model.toLogits)) {
  const auto load = [&]<typename KernelT>(KernelT &kernel, const char *name) {
    kernel = getOrDie(device.createKernel<KernelT>(findCode(name)));
  };
  load(embed_, "embed");
  load(layerNorm_, "layerNorm");
  load(storeKeyValue_, "storeKeyValue");
  load(add_, "add");
  load(multiply_, "multiply");
  load(multiplyHalves_, "multiplyHalves");
  load(gelu_, "gelu");
  load(score_, "score");
  load(softmax_, "softmax");
  load(attend_, "attend");
  load(choose_, "choose");

  for (const Model::Layer &layer : model.layers)
    layers_.push_back({uploadMatrix(layer.toQueryKeyValue), uploadMatrix(layer.fromAttention),
                       uploadMatrix(layer.toHidden), uploadMatrix(layer.fromHidden),
                       upload(layer.attentionGain), upload(layer.hiddenGain),
                       allocate(Model::context * Model::width),
                       allocate(Model::context * Model::width)});
}

std::vector<int> DeviceDecoder::decode(Stream &stream,
                                       const std::function<void(Stream &)> &queueToken) const {
  std::vector<int> tokens(Model::context);
  stream.thenFill(token_, Model::firstToken).thenFill(position_, 0);
  for (int &token : tokens) {
    queueToken(stream);
    dieIfError(stream.thenCopyD2H(token_, std::span(&token, 1)).blockHostUntilDone());
  }
  return tokens;
}

void DeviceDecoder::thenDecodeToken(Stream &s) const {
  constexpr int width = Model::width, heads = Model::heads, headWidth = Model::headWidth;
  constexpr int hiddenWidth = Model::hiddenWidth, words = Model::words, context = Model::context;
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

std::vector<float> DeviceDecoder::readLogits() const {
  std::vector<float> logits(Model::words);
  dieIfError(device_.synchronousCopyD2H(logits_, logits));
  return logits;
}

void DeviceDecoder::thenMultiply(Stream &s, const Floats &out, const Matrix &matrix,
                                 const Floats &x) const {
  constexpr unsigned rowsPerBlock = 4;
  const auto launch = [&](const auto &kernel, const auto &weights) {
    s.thenLaunch(32 * rowsPerBlock, out.getElementCount() / rowsPerBlock, kernel, out, weights, x,
                 x.getElementCount());
  };
  if (precision_ == Model::Precision::Half)
    launch(multiplyHalves_, std::get<Halves>(matrix));
  else
    launch(multiply_, std::get<Floats>(matrix));
}

DeviceDecoder::Floats DeviceDecoder::allocate(std::size_t count) const {
  return getOrDie(device_.allocateDeviceMemory<float>(count));
}

DeviceDecoder::Floats DeviceDecoder::upload(const Model::Weights &weights) const {
  Floats memory = allocate(weights.size());
  dieIfError(device_.synchronousCopyH2D(weights, memory));
  return memory;
}

DeviceDecoder::Matrix DeviceDecoder::uploadMatrix(const Model::Weights &weights) const {
  if (precision_ == Model::Precision::Float)
    return upload(weights);
  Halves memory = getOrDie(device_.allocateDeviceMemory<half>(weights.size()));
  dieIfError(device_.synchronousCopyH2D(std::vector<half>(weights.begin(), weights.end()), memory));
  return memory;
}

} // namespace streamexecutor::bench
