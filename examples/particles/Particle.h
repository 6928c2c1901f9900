// The program and its kernel both include this.
#pragma once

#include <streamexecutor/DeviceCode.h>

struct Parameters {
  float3 gravity;
  float timeStep;
  unsigned count;
};

struct Particle {
  float3 position;
  float3 velocity;

  __host__ __device__ void advance(const Parameters &parameters) {
    const auto add = [&](float3 &to, float3 rate) {
      const float dt = parameters.timeStep;
      to = make_float3(to.x + rate.x * dt, to.y + rate.y * dt, to.z + rate.z * dt);
    };
    add(velocity, parameters.gravity);
    add(position, velocity);
  }
};
