// Keeps a matrix in half precision, and multiplies a vector of floats by it on any platform.
#include <streamexecutor/Array.h>
#include <streamexecutor/StreamExecutor.h>

#include <cmath>
#include <cstdio>
#include <vector>

namespace se = streamexecutor;

constexpr int rows = 256, columns = 512;

// A warp for each row. Only the storage is narrow: the sum is a float.
constexpr const char *text = R"(
  #include <cuda_fp16.h>
  __global__ void multiply(float *out, const half *matrix, const float *x, int columns) {
    float sum = 0;
    for (int column = threadIdx.x; column < columns; column += 32)
      sum += __half2float(matrix[blockIdx.x * columns + column]) * x[column];
    for (int distance = 16; distance > 0; distance /= 2)
      sum += __shfl_down_sync(0xffffffff, sum, distance);
    if (threadIdx.x == 0)
      out[blockIdx.x] = sum;
  })";
using Multiply = se::Kernel<se::GlobalDeviceMemory<float>, se::GlobalDeviceMemory<const se::half>,
                            se::GlobalDeviceMemory<const float>, int>;

int main() {
  const se::Device device = getOrDie(se::PlatformManager::getDefaultDevice());
  const se::Module module = getOrDie(device.compile(se::Source::cuda(text)));
  const auto multiply = getOrDie(module.getKernel<Multiply>("multiply"));
  se::Stream stream = getOrDie(device.createStream());

  std::vector<float> weights(rows * columns), x(columns), y(rows);
  for (std::size_t i = 0; i < weights.size(); ++i)
    weights[i] = std::sin(static_cast<float>(i));
  for (std::size_t i = 0; i < x.size(); ++i)
    x[i] = std::cos(static_cast<float>(i));

  const auto floats = getOrDie(se::DeviceArray<float>::fromHost(stream, weights));
  const se::DeviceArray<se::half> matrix = se::cast<se::half>(floats);
  const float worstRounding = getOrDie(max(abs(matrix - floats)));
  stream.thenLaunch(32, rows, multiply, se::out(y), matrix, se::in(x), columns);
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
