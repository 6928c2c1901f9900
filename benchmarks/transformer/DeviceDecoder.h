/// \file
/// Decodes tokens on a device with the kernels of Transformer.cu, in 56 launches for each.
#pragma once

#include "transformer/Model.h"

#include <streamexecutor/StreamExecutor.h>

#include <functional>
#include <variant>
#include <vector>

namespace streamexecutor::bench {

class DeviceDecoder {
public:
  /// `findCode(name)` gives the code of that kernel, in a form that the device takes.
  using FindCode = std::function<MultiKernelLoaderSpec(const char *name)>;
  DeviceDecoder(const Device &device, const Model &model, const FindCode &findCode,
                Model::Precision precision = Model::Precision::Float);

  /// Decodes a whole context. The host reads each token before it asks for the next.
  /// `queueToken(stream)` queues what thenDecodeToken does.
  std::vector<int> decode(Stream &stream, const std::function<void(Stream &)> &queueToken) const;
  void thenDecodeToken(Stream &s) const;
  /// Those of the last token.
  std::vector<float> readLogits() const;

private:
  using Floats = GlobalDeviceMemory<float>;
  using In = GlobalDeviceMemory<const float>;
  using Int = GlobalDeviceMemory<int>;
  using IntIn = GlobalDeviceMemory<const int>;
  using Halves = GlobalDeviceMemory<half>;
  using Matrix = std::variant<Floats, Halves>;
  struct Layer {
    Matrix toQueryKeyValue, fromAttention, toHidden, fromHidden;
    Floats attentionGain, hiddenGain, keys, values;
  };

  void thenMultiply(Stream &s, const Floats &out, const Matrix &matrix, const Floats &x) const;
  Floats allocate(std::size_t count) const;
  Floats upload(const Model::Weights &weights) const;
  Matrix uploadMatrix(const Model::Weights &weights) const;

  const Device device_;
  const Model::Precision precision_;

  Kernel<Floats, In, In, IntIn, IntIn> embed_;
  Kernel<Floats, In, In> layerNorm_;
  Kernel<Floats, Floats, In, IntIn> storeKeyValue_;
  Kernel<Floats, In> add_;
  Kernel<Floats, In, In, int> multiply_;
  Kernel<Floats, GlobalDeviceMemory<const half>, In, int> multiplyHalves_;
  Kernel<Floats> gelu_;
  Kernel<Floats, In, In, IntIn, int> score_, attend_;
  Kernel<Floats, IntIn> softmax_;
  Kernel<Int, Int, In, int> choose_;

  const Floats wordVectors_, placeVectors_, finalGain_;
  const Matrix toLogits_;
  std::vector<Layer> layers_;

  // The token and its position stay on the device, so that one graph serves every token.
  const Int token_ = getOrDie(device_.allocateDeviceMemory<int>(1));
  const Int position_ = getOrDie(device_.allocateDeviceMemory<int>(1));
  const Floats x_ = allocate(Model::width), normed_ = allocate(Model::width);
  const Floats attended_ = allocate(Model::width), change_ = allocate(Model::width);
  const Floats queryKeyValue_ = allocate(3 * Model::width);
  const Floats scores_ = allocate(Model::heads * Model::context);
  const Floats hidden_ = allocate(Model::hiddenWidth), logits_ = allocate(Model::words);
};

} // namespace streamexecutor::bench
