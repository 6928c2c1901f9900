#pragma once

struct Particle {
  char kind;
  float4 position;
};

#ifdef BREAK_HEADER
Unknown value;
#endif
