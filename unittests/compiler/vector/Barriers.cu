// RUN: --print-after=vectorize --print-after=barriers --block=128

// CHECK-LABEL: ; After vectorize
// CHECK: call void @__se_suspend(

// Each side of the barrier is in a loop over the four warps.
// CHECK-LABEL: ; After barriers
// CHECK-NOT: @__se_suspend
// CHECK-COUNT-2: icmp ne i32 %{{.*}}, 4
// CHECK-NOT: @__se_suspend
__global__ void k(int *x) {
  x[threadIdx.x] = 1;
  __syncthreads();
  x[threadIdx.x + 128] = x[127 - threadIdx.x];
}
