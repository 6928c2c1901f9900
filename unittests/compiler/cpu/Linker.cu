// FAIL:
// CHECK: undefined symbol: absent(int)
__device__ int absent(int);

__global__ void k(int *x) { *x = absent(*x); }
