#include "transformer/Model.h"

#include <cmath>
#include <random>
#include <set>

namespace streamexecutor::bench {

Model Model::makeRandom() {
  std::mt19937 random(1);
  const auto makeVector = [&](int count, float deviation = 1) {
    std::normal_distribution<float> normal(0, deviation);
    Weights values(count);
    for (float &value : values)
      value = normal(random);
    return values;
  };
  const auto makeMatrix = [&](int rows, int columns) {
    return makeVector(rows * columns, 1 / std::sqrt(static_cast<float>(columns)));
  };

  Model model{makeVector(words * width), makeVector(context * width), makeVector(width),
              makeMatrix(words, width), std::vector<Layer>(layerCount)};
  for (Layer &layer : model.layers)
    layer = {makeVector(width), makeMatrix(3 * width, width),   makeMatrix(width, width),
             makeVector(width), makeMatrix(hiddenWidth, width), makeMatrix(width, hiddenWidth)};
  return model;
}

bool isVaried(std::span<const int> tokens) {
  return std::set(tokens.begin(), tokens.end()).size() >= tokens.size() / 4;
}

} // namespace streamexecutor::bench
