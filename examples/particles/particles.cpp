// Particles under gravity. The structs and their motion are written once, in Particle.h, and the
// build fails if the host and the device lay them out differently.
#include "Particle.h"
#include "gravity.kernels.h"

#include <cmath>
#include <cstdio>
#include <vector>

namespace se = streamexecutor;

int main() {
  const se::Device device = se::getOrDie(se::PlatformManager::getDefaultDevice());
  const auto k = se::getOrDie(kernels::gravity::load(device));

  const Parameters parameters{{0, 0, -10}, 0.01f, 10'000};
  Particle onHost{{0, 0, 20}, {3, 0, 0}};
  std::vector<Particle> particles(parameters.count, onHost);
  auto memory = se::getOrDie(device.allocateDeviceMemory<Particle>(particles.size()));
  se::Stream stream = se::getOrDie(device.createStream());
  stream.thenCopyH2D(particles, memory);
  for (int step = 0; step < 100; ++step) {
    stream.thenLaunchFor(particles.size(), k.advance, memory, parameters);
    onHost.advance(parameters);
  }
  se::dieIfError(stream.thenCopyD2H(memory, particles).blockHostUntilDone());

  // The velocity grows before each move, so the fall is g * dt^2 * n(n + 1) / 2 = 5.05.
  particles.push_back(onHost);
  bool right = true;
  for (const Particle &particle : particles)
    right &= std::hypot(particle.position.x - 3, particle.position.z - 14.95) < 1e-3;
  std::printf("%u particles on %s fell to a height of %.2f: %s\n", parameters.count,
              device.getInfo().id.c_str(), particles[0].position.z, right ? "correct" : "WRONG");
  return right ? 0 : 1;
}
