// Particles under gravity. The structs are written once, here, and declared for the device in CUDA
// or OpenCL.
#include <streamexecutor/StreamExecutor.h>

#include <cmath>
#include <cstdio>
#include <vector>

namespace se = streamexecutor;

struct Particle {
  se::float3 position;
  se::float3 velocity;
};
SE_STRUCT(Particle, position, velocity);

struct Parameters {
  se::float3 gravity;
  float timeStep;
  unsigned count;
};
SE_STRUCT(Parameters, gravity, timeStep, count);

using Advance = se::Kernel<se::GlobalDeviceMemory<Particle>, Parameters>;

constexpr char text[] = R"(
  #define MOVE(axis) p.velocity.axis += s.gravity.axis * s.timeStep; \
                     p.position.axis += p.velocity.axis * s.timeStep
  KERNEL advance(SE_GLOBAL Particle *particles, Parameters s) {
    if (INDEX >= s.count) return;
    Particle p = particles[INDEX];
    MOVE(x); MOVE(y); MOVE(z);
    particles[INDEX] = p;
  })";

int main() {
  se::Source cuda = se::Source::cuda(text), openCL = se::Source::openCL(text);
  cuda.define("KERNEL", "__global__ void")
      .define("INDEX", "(blockIdx.x * blockDim.x + threadIdx.x)");
  openCL.define("KERNEL", "kernel void").define("INDEX", "get_global_id(0)");
  se::MultiKernelLoaderSpec spec;
  for (se::Source *source : {&cuda, &openCL})
    spec.addSource("advance", source->declare<Particle>().declare<Parameters>());

  const se::Device device = se::getOrDie(se::PlatformManager::getDefaultDevice());
  const Advance advance = se::getOrDie(device.createKernel<Advance>(spec));

  const int steps = 100;
  const Parameters parameters{{0, 0, -10}, 0.01f, 10'000};
  std::vector<Particle> particles(parameters.count, {{0, 0, 20}, {3, 0, 0}});
  auto memory = se::getOrDie(device.allocateDeviceMemory<Particle>(particles.size()));
  se::Stream stream = se::getOrDie(device.createStream());
  stream.thenCopyH2D(particles, memory);
  for (int step = 0; step < steps; ++step)
    stream.thenLaunchFor(particles.size(), advance, memory, parameters);
  se::dieIfError(stream.thenCopyD2H(memory, particles).blockHostUntilDone());

  // The velocity grows before each move, so the fall is g * dt^2 * n(n + 1) / 2 = 5.05.
  bool right = true;
  for (const Particle &particle : particles)
    right &= std::hypot(particle.position.x - 3, particle.position.z - 14.95) < 1e-3;
  std::printf("%zu particles on %s fell to a height of %.2f: %s\n", particles.size(),
              device.getInfo().id.c_str(), particles[0].position.z, right ? "correct" : "WRONG");
  return right ? 0 : 1;
}
