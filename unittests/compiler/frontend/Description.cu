// RUN: --describe --kernel=fill<short> --function=twice --global=hidden
#include "Included.cuh"

// CHECK: "functions": [
// CHECK:   "name": "twice",
// CHECK:   "type": "float (float)"
__device__ float twice(float x) { return 2 * x; }

// CHECK:      "includedFiles": [
// CHECK-NEXT:   Included.cuh"
// CHECK-NEXT: ],

// CHECK: "kernels": [
// CHECK:   "maxThreads": 128,
// CHECK:   "name": "physics::move",
// CHECK:     "name": "particles",
// CHECK:     "type": "const Particle *"
// CHECK:     "bytes": 4,
// CHECK:     "name": "count",
// CHECK:     "type": "unsigned int"
namespace physics {
__global__ void __launch_bounds__(128) move(const Particle *particles, uint count) {}
} // namespace physics

// CHECK-NOT: unlisted
// CHECK:   "name": "fill<short>",
// CHECK:     "type": "short *"
// CHECK-NOT: unlisted
template <class T> __global__ void unlisted(T *out) {}
template <class T> __global__ void fill(T *out) {}

// CHECK: "structs": [
// CHECK:   "alignment": 16,
// CHECK:   "bytes": 32,
// CHECK:     "name": "kind",
// CHECK:     "offset": 0,
// CHECK:     "name": "position",
// CHECK:     "offset": 16,
// CHECK:   "name": "Particle"
// CHECK:   "name": "float4"

// CHECK: "variables": [
// CHECK:   "bytes": 12,
// CHECK:   "name": "weights",
// CHECK-NOT: unnamed
// CHECK:   "name": "hidden",
// CHECK-NOT: unnamed
__constant__ float weights[3];
static __device__ int unnamed, hidden;
