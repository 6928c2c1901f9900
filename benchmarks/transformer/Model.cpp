#include "transformer/Model.h"

#include <streamexecutor/Half.h>

#include <cmath>
#include <random>
#include <set>

namespace streamexecutor::bench {

Model Model::makeRandom(Precision precision, int layerCount) {
  std::mt19937 random(1);
  const auto makeVector = [&](int count, float deviation = 1) {
    std::normal_distribution<float> normal(0, deviation);
    Weights values(count);
    for (float &value : values)
      value = normal(random);
    return values;
  };
  const auto makeMatrix = [&](int rows, int columns, float gain = 1) {
    Weights values = makeVector(rows * columns, gain / std::sqrt(static_cast<float>(columns)));
    if (precision == Precision::Half)
      for (float &value : values)
        value = half(value);
    return values;
  };

  Model model{makeVector(words * width), makeVector(context * width), makeVector(width),
              makeMatrix(words, width), std::vector<Layer>(layerCount)};
  // More layers each change less, so that the token still matters at the end.
  const float share = 4 / static_cast<float>(layerCount);
  for (Layer &layer : model.layers)
    layer = {
        makeVector(width), makeMatrix(3 * width, width),   makeMatrix(width, width, share),
        makeVector(width), makeMatrix(hiddenWidth, width), makeMatrix(width, hiddenWidth, share)};
  return model;
}

bool isVaried(std::span<const int> tokens) {
  return std::set(tokens.begin(), tokens.end()).size() >= tokens.size() / 4;
}

} // namespace streamexecutor::bench
