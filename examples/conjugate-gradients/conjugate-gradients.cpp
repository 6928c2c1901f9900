// Solves a tridiagonal system by conjugate gradients. Step sizes stay on the device, so the host
// waits only to test convergence.
#include <streamexecutor/Array.h>

#include <cmath>
#include <cstdio>
#include <vector>

namespace se = streamexecutor;
using Array = se::DeviceArray<float>;
using Scalar = se::DeviceScalar<float>;

constexpr std::size_t n = 100'000;
constexpr float diagonal = 2.05f; // The entries beside it are -1.

int main() {
  // The right-hand side comes from a known solution, which has a zero beyond each end.
  std::vector<float> solution(n + 2), rightSide(n);
  for (std::size_t i = 1; i <= n; ++i)
    solution[i] = std::sin(0.001f * static_cast<float>(i)) + static_cast<float>(i * i % 13) / 13;
  for (std::size_t i = 0; i < n; ++i)
    rightSide[i] = diagonal * solution[i + 1] - solution[i] - solution[i + 2];

  const se::Device device = getOrDie(se::PlatformManager::getDefaultDevice());
  const se::Stream stream = getOrDie(device.createStream());
  const Array x = getOrDie(Array::zeros(stream, n));
  const Array residual = getOrDie(Array::fromHost(stream, rightSide));
  const Array padded = getOrDie(Array::zeros(stream, n + 2));
  const Array direction = padded.slice(1, n).assign(residual);

  Scalar error = dotAsync(residual, residual);
  int iterations = 0;
  do {
    for (int i = 0; i < 10; ++i, ++iterations) {
      const Array product = diagonal * direction - padded.slice(0, n) - padded.slice(2, n);
      const Scalar step = error / dotAsync(direction, product);
      x += step * direction;
      residual -= step * product;
      const Scalar newError = dotAsync(residual, residual);
      direction.assign(residual + newError / error * direction);
      error = newError;
    }
  } while (getOrDie(error.toHost()) > 1e-12f * n && iterations < 1000);

  const Array expected = getOrDie(Array::fromHost(stream, solution)).slice(1, n);
  const float distance = getOrDie(max(abs(x - expected)));
  std::printf("%s: %d iterations, largest error %.1e\n", device.getName().c_str(), iterations,
              distance);
  return distance < 1e-3f ? 0 : 1;
}
