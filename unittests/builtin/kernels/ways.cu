// Each way in which a kernel or a variable gets into the generated header.
#include "Bodies.h"

#include <cuda_fp16.h>

template <typename T> __global__ void fill(T *out, T value) { out[threadIdx.x] = value; }

extern "C" __global__ void plain(SE_GLOBAL const int *in, int *__restrict__ out) {
  out[threadIdx.x] = FACTOR * in[threadIdx.x];
}

__global__ void greet(char *out) { out[threadIdx.x] = GREETING[threadIdx.x]; }

__global__ void scale(float *values, float by) { values[threadIdx.x] *= by; }
__global__ void scale(int *values, int by) { values[threadIdx.x] *= by + 10; }
__global__ void scale(unsigned char *values, int by) { values[threadIdx.x] *= by + 20; }

namespace first {
__global__ void mark(int *out) { *out = 1; }
static __global__ void alone(int *out) { *out = 3; }
} // namespace first
namespace second {
__global__ void mark(int *out) { *out = 2; }
} // namespace second
namespace {
__global__ void unnamed(int *out) { *out = 4; }
} // namespace

__constant__ float weights[2][2];
__device__ ways::Body heaviest;
static __device__ int hidden = 7;
__global__ void weigh(float *out) {
  *out = weights[1][0] * static_cast<float>(heaviest.mass) + hidden++;
}

// Only this function names the array.
__device__ short *getTile() {
  extern __shared__ short tile[];
  return tile;
}
__global__ void reverse(short *values) {
  getTile()[threadIdx.x] = values[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = getTile()[blockDim.x - 1 - threadIdx.x];
}

__global__ void lift(ways::Body *bodies, ways::Row<float, 2> by, ways::Kind kind) {
  ways::Body &body = bodies[threadIdx.x];
  body.position.z = body.getHeight() + by.values[threadIdx.x];
  body.kind = kind;
}

enum Sign { Minus = -1, Plus = 1 };
__global__ void widen(void *out, const __half *in, __half2 pair, Sign sign, dim3 shape,
                      const int (*rows)[2]) {
  *static_cast<float *>(out) =
      sign * expf(__half2float(*in)) + __high2float(pair) + shape.y + rows[1][0];
}
