// Keeps a matrix in half precision, and multiplies a vector of floats by it on any platform.
#include "product.kernels.h"

#include <streamexecutor/Array.h>

#include <cmath>
#include <cstdio>
#include <vector>

namespace se = streamexecutor;

constexpr int rows = 256, columns = 512;

int main() {
  const se::Device device = getOrDie(se::PlatformManager::getDefaultDevice());
  const auto k = getOrDie(kernels::product::load(device));
  se::Stream stream = getOrDie(device.createStream());

  std::vector<float> weights(rows * columns), x(columns), y(rows);
  for (std::size_t i = 0; i < weights.size(); ++i)
    weights[i] = std::sin(static_cast<float>(i));
  for (std::size_t i = 0; i < x.size(); ++i)
    x[i] = std::cos(static_cast<float>(i));

  const auto floats = getOrDie(se::DeviceArray<float>::fromHost(stream, weights));
  const se::DeviceArray<se::half> matrix = se::cast<se::half>(floats);
  const float worstRounding = getOrDie(max(abs(matrix - floats)));
  stream.thenLaunch(32, rows, k.multiply, se::out(y), matrix, se::in(x), columns);
  dieIfError(stream.blockHostUntilDone());

  // The host rounds just as the device does.
  bool isRight = worstRounding <= std::numeric_limits<se::half>::epsilon() / 4;
  for (int row = 0; row < rows; ++row) {
    double sum = 0;
    for (int column = 0; column < columns; ++column)
      sum += se::half(weights[row * columns + column]) * x[column];
    isRight = isRight && std::abs(y[row] - sum) < 1e-3;
  }
  std::printf("half-precision weights on %s, within %g of the floats: %s\n",
              device.getName().c_str(), worstRounding, isRight ? "correct" : "WRONG");
  return isRight ? 0 : 1;
}
