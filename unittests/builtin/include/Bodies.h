// Types that the tests share with their kernels.
#pragma once

#include <streamexecutor/DeviceCode.h>

// The generated header has a namespace of this name too.
namespace ways {

enum class Kind : unsigned char { Dust, Rock };

struct Body {
  float3 position;
  Kind kind;
  double mass;
  __host__ __device__ float getHeight() const { return max(position.z, 0.0F); }
  __host__ __device__ float getDepth() const { return abs(position.z); }
};

template <typename T, int count> struct Row { T values[count]; };

} // namespace ways
