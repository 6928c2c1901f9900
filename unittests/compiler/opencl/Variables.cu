// RUN: --target=opencl --print-after=final

__device__ int counter;

// CHECK: constant uint table0[3] __attribute__((aligned(4))) = {
// CHECK-NEXT: 0x5, 0x6, 0x9};
// CHECK: kernel void k0_small(global char *p0) {
__global__ void small(int *x) {
  static const int table[] = {5, 6, 9};
  *x = table[*x];
}

// CHECK: kernel void k1_large(global char *p0, global char *variable{{[0-9]}}) {
__global__ void large(int *x) {
  static const int table[1 << 16] = {5, 6, 9};
  *x = table[*x];
}

// CHECK: kernel void k2_all(global char *variable0, global uint *se_failure, local uint4 *se_dyn
// CHECK: se_fail(se_failure, 1u,
__global__ void all() {
  extern __shared__ int room[];
  assert(room[counter++] != 0);
}
