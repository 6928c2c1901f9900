// RUN: --print-after=final

// CHECK-NOT: atomicrmw add
// CHECK: atomicrmw or
// CHECK-NOT: atomicrmw add

// The second pointer may be to global memory, so its operation stays atomic.
__global__ void k(int *x) {
  __shared__ int bins[64];
  atomicAdd(&bins[x[threadIdx.x]], 1);
  atomicOr(x[0] ? bins : x, 1);
}
