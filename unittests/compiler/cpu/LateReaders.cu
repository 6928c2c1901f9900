// RUN: --print-after=optimize
__shared__ int partial[32];

// CHECK-LABEL: define {{.*}}_0(
// CHECK: @__se_barrier
// CHECK: load {{.*}}partial
// CHECK: @__se_barrier
// CHECK: @__se_shuffle
__global__ void races(int *x) {
  partial[threadIdx.x / 32] = *x;
  __syncthreads();
  const int first = threadIdx.x < 8 ? partial[0] : 0;
  partial[threadIdx.x / 32] = __shfl_xor_sync(~0U, first, 1);
}

// A step of a tree writes straight after it reads, so a GPU would get a race there wrong too.
// CHECK-LABEL: define {{.*}}_1(
// CHECK: @__se_barrier
// CHECK-NOT: @__se_barrier
// CHECK: ret void
__global__ void steps(int *x) {
  partial[threadIdx.x] = *x;
  __syncthreads();
  if (threadIdx.x < 16)
    partial[threadIdx.x] += partial[threadIdx.x + 16];
}
