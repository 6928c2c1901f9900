// RUN: --target=opencl --print-after=entry

// CHECK-LABEL: After entry
// CHECK: [[BUSY:%[0-9]+]] = icmp slt i32 %{{[0-9]+}}, %n
// CHECK-NEXT: and i1 %{{[0-9]+}}, [[BUSY]]
__global__ void first(int *x, int n) {
  __syncthreads();
  if (int(threadIdx.x) < n)
    x[threadIdx.x] += x[threadIdx.x + n];
}

// The other threads have a store to make.
// CHECK-LABEL: After entry
// CHECK-NOT: and i1
__global__ void everyone(int *x, int n) {
  __syncthreads();
  if (int(threadIdx.x) < n)
    x[threadIdx.x] += x[threadIdx.x + n];
  x[2 * n + threadIdx.x] = 1;
}
