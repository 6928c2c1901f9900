#pragma once

struct Particle {
  char kind;
  float4 position;
};

#ifdef BREAK_HEADER
Unknown value;
__global__ void reads(int *out) { *out = value; }
#endif
