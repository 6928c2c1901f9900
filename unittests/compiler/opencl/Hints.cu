// RUN: --target=opencl --print-after=final

// CHECK-LABEL: kernel void k0_first(
// CHECK: if (!SE_EXPECT(v{{[0-9]+}}, 0))
__global__ void first(int *x, int n) {
  if (threadIdx.x < n)
    x[threadIdx.x] = 1;
}

// CHECK-LABEL: kernel void k1_bounds(
// CHECK-NOT: SE_EXPECT
__global__ void bounds(int *x, int n) {
  if (const int i = blockIdx.x * blockDim.x + threadIdx.x; i < n)
    x[i] = 1;
}

// CHECK-LABEL: kernel void k2_data(
// CHECK-NOT: SE_EXPECT
__global__ void data(int *x) {
  if (x[threadIdx.x] < 0)
    x[threadIdx.x] = 0;
}

// CHECK-LABEL: kernel void k3_loop(
// CHECK-NOT: SE_EXPECT
__global__ void loop(int *x, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x)
    x[i] = 0;
}
