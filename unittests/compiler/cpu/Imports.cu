// RUN: --print-after=final

// Code for one shape must use the module's own variable, but may have a copy of a constant.
// CHECK: @{{.*}}exports = {{.*}}[1 x ptr] [ptr @counter]
__device__ int counter;

__global__ void k(int *out) { *out = atomicAdd(&counter, "constant"[*out]); }
