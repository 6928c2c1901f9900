#include "Particle.h"

__global__ void advance(Particle *particles, Parameters parameters) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < parameters.count)
    particles[i].advance(parameters);
}
