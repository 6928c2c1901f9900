// RUN: --print-after=barriers --block=32

// If the upper lanes come to the barrier, the shuffle could never have completed. The runtime is
// given the lines of both.
// CHECK-LABEL: ; After barriers
// CHECK-DAG: store i32 [[@LINE+5]], ptr
// CHECK-DAG: store i32 [[@LINE+5]], ptr
// CHECK-DAG: call void %
__global__ void k(int *x, int count) {
  if (threadIdx.x < count)
    x[threadIdx.x] = __shfl_sync(~0U, x[threadIdx.x], 0);
  __syncthreads();
}
