/// \file
/// The shape and weights of a small transformer in the style of GPT-2.
#pragma once

#include <span>
#include <vector>

namespace streamexecutor::bench {

struct Model {
  static constexpr int width = 256;
  static constexpr int heads = 4;
  static constexpr int headWidth = width / heads;
  static constexpr int hiddenWidth = 4 * width;
  static constexpr int words = 2048;
  static constexpr int context = 64;
  /// What decoding starts from.
  static constexpr int firstToken = 1;

  /// A matrix is stored by rows, and has a row for each element of its result.
  using Weights = std::vector<float>;
  struct Layer {
    Weights attentionGain, toQueryKeyValue, fromAttention, hiddenGain, toHidden, fromHidden;
  };

  /// How a device stores the matrices.
  enum class Precision { Float, Half };

  /// The same on every call. The matrices' values are rounded to `precision`.
  static Model makeRandom(Precision precision = Precision::Float, int layerCount = 4);

  Weights wordVectors, placeVectors, finalGain, toLogits;
  std::vector<Layer> layers;
};

/// False if decoding has fallen into so short a cycle that equal tokens would prove little.
bool isVaried(std::span<const int> tokens);

} // namespace streamexecutor::bench
