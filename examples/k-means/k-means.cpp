// Clusters points in the plane by k-means. The points are made on the device and stay there, and
// the host waits once in each iteration, to learn whether the centres have stopped moving.
#include <streamexecutor/Algorithms.h>

#include <cmath>
#include <cstdio>
#include <iostream>

namespace se = streamexecutor;
using Floats = se::DeviceArray<float>;
using Ints = se::DeviceArray<int>;

constexpr std::size_t n = 200'000;
constexpr int k = 8;

int main() {
  const se::Device device = getOrDie(se::PlatformManager::getDefaultDevice());
  se::Stream stream = getOrDie(device.createStream());

  // Clouds of points around k places on a circle.
  const auto angle = se::iota<float>(stream, k) * (6.2831853f / k);
  const Floats trueX = 15.0f * cos(angle), trueY = 15.0f * sin(angle);
  const auto cloud = se::randomUniform<unsigned>(stream, n, 1) % k;
  const Floats x = gather(trueX, cloud) + se::randomNormal<float>(stream, n, 2);
  const Floats y = gather(trueY, cloud) + se::randomNormal<float>(stream, n, 3);

  // Each first centre is the point that is farthest from those before it. Nothing waits.
  const Floats centreX = getOrDie(Floats::empty(stream, k));
  const Floats centreY = getOrDie(Floats::empty(stream, k));
  const Floats gap = se::full(stream, n, INFINITY);
  for (int c = 0; c < k; ++c) {
    const se::DeviceScalar<std::size_t> farthest = argMaxAsync(gap);
    const se::DeviceScalar<float> atX = gather(x, farthest), atY = gather(y, farthest);
    centreX.slice(c, 1).assign(atX);
    centreY.slice(c, 1).assign(atY);
    gap.assign(min(gap, hypot(x - atX, y - atY)));
  }

  const auto findNearest = getOrDie(
      se::ElementwiseKernel<int *, const float *, const float *, const float *, const float *,
                            int>::create(device,
                                         "int *label, const float *x, const float *y, "
                                         "const float *centreX, const float *centreY, int k",
                                         R"(
      float least = INFINITY;
      for (int c = 0; c < k; ++c) {
        const float dx = x[i] - centreX[c], dy = y[i] - centreY[c];
        if (dx * dx + dy * dy < least) {
          least = dx * dx + dy * dy;
          label[i] = c;
        }
      })"));

  const Ints labels = getOrDie(Ints::zeros(stream, n));
  const std::uint64_t launchesBefore = device.getStats().launches;
  int iterations = 0;
  for (bool moved = true; moved && iterations < 100; ++iterations) {
    findNearest.launchFor(stream, n, labels, x, y, centreX, centreY, k);
    const Floats sums = getOrDie(Floats::zeros(stream, 3 * k));
    const Floats sumX = sums.slice(0, k), sumY = sums.slice(k, k), count = sums.slice(2 * k);
    dieIfError(scatterAdd(sumX, labels, x));
    dieIfError(scatterAdd(sumY, labels, y));
    dieIfError(scatterAdd(count, labels, 1));
    // A centre that has lost all its points stays where it is.
    const auto newX = where(count > 0, sumX / count, centreX);
    const auto newY = where(count > 0, sumY / count, centreY);
    const se::DeviceScalar<bool> anyMoved = anyAsync(hypot(newX - centreX, newY - centreY) > 1e-3f);
    centreX.assign(newX);
    centreY.assign(newY);
    moved = getOrDie(anyMoved.toHost());
  }
  const std::uint64_t launches = (device.getStats().launches - launchesBefore) / iterations;
  std::cout << iterations << " iterations of " << launches << " launches and one wait on "
            << device.getInfo().id << "\nx: " << centreX << "\ny: " << centreY << '\n';

  // There must be a centre at each of the true places.
  for (int c = 0; c < k; ++c) {
    const float miss =
        getOrDie(min(hypot(centreX - getOrDie(trueX.at(c)), centreY - getOrDie(trueY.at(c)))));
    if (!(miss < 0.05f)) {
      std::printf("the nearest centre to place %d is %g away\n", c, miss);
      return 1;
    }
  }
}
