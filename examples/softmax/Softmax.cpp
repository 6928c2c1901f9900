// Runs a kernel with shared memory and shuffles, unchanged, on any platform. To see how the CPU
// runs it:
//
//     SE_DEVICE=host SE_LOG=compiles softmax
#include "softmax.kernels.h"

#include <cmath>
#include <cstdio>
#include <span>
#include <vector>

namespace se = streamexecutor;

constexpr int rows = 512, columns = 1000;

bool isSoftmaxOf(std::span<const float> input, std::span<const float> output) {
  double sum = 0;
  for (const double value : input)
    sum += std::exp(value);
  for (std::size_t i = 0; i < input.size(); ++i)
    if (!(std::abs(output[i] * sum / std::exp(double{input[i]}) - 1) < 1e-5))
      return false;
  return true;
}

int main() {
  const se::Device device = getOrDie(se::PlatformManager::getDefaultDevice());
  const auto k = getOrDie(kernels::softmax::load(device));

  std::vector<float> input(rows * columns), output(input.size());
  for (std::size_t i = 0; i < input.size(); ++i)
    input[i] = 5 * std::sin(static_cast<float>(i));

  se::Stream stream = getOrDie(device.createStream());
  auto matrix = getOrDie(stream.allocate<float>(input.size()));
  stream.thenCopyH2D(input, matrix)
      .thenLaunch(128, rows, k.softmax, matrix, columns)
      .thenCopyD2H(matrix, output);
  dieIfError(stream.blockHostUntilDone());

  bool isRight = true;
  for (std::size_t start = 0; start < input.size(); start += columns)
    isRight = isRight && isSoftmaxOf({&input[start], columns}, {&output[start], columns});
  std::printf("softmax of %d rows on %s: %s\n", rows, device.getName().c_str(),
              isRight ? "correct" : "WRONG");
  return isRight ? 0 : 1;
}
