#pragma once

#include <streamexecutor/DeviceCode.h>

struct Rate {
  float exponent;
  __host__ __device__ float getFactor() const { return 2 * expf(exponent); }
};
