// RUN: --target=opencl --print-after=final

// CHECK-LABEL: kernel void k0_reads(
// CHECK: = ((local se_uint *)
// CHECK: barrier(
// CHECK: = ((local se_uint *)
// CHECK: = ((local SE_ALIASED se_uint *)
__global__ void reads(int *x) {
  extern __shared__ int room[];
  const int kept = room[threadIdx.x];
  __syncthreads();
  x[threadIdx.x] = kept + room[threadIdx.y] + room[3];
}

// CHECK-LABEL: kernel void k1_walks(
// CHECK: ((local se_uint *)v{{[0-9]+}})[0l] =
// CHECK: = ((local SE_ALIASED se_uint *)
__global__ void walks(int *x, int count) {
  extern __shared__ int room[];
  for (int *next = room + threadIdx.x; count-- > 0; next += blockDim.x) {
    *next = count;
    __syncthreads();
  }
  *x = room[0];
}
