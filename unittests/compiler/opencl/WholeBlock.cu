// RUN: --target=opencl --print-after=final

// With no loop and no barrier, every driver takes the same text.
// CHECK-NOT: se_threads_k0
// CHECK: kernel void k0_plain(
__global__ void plain(int *x) { x[threadIdx.x] = 1; }

// Only the loaded value needs an array. The address is computed again, and `n * n` is shared.
// CHECK: #if SE_MISCOMPILES_LOOPS{{$}}
// CHECK-NEXT: void se_threads_k1_keeps(
// CHECK-NEXT: SE_FOR_EACH_THREAD(4, 64)
// CHECK-NOT: {{SE_FOR_EACH_THREAD|barrier|get_local_id}}
// CHECK: void se_block_k1_keeps(
__global__ void keeps(int *x, int n) {
  int *own = x + blockIdx.x * blockDim.x + threadIdx.x;
  const int square = n * n, kept = *own;
  *own = square;
  __syncthreads();
  *own = kept + square + x[0];
}

// The sum has one array for all its turns, and the loop's counter has none.
// CHECK-LABEL: void se_threads_k2_sums(
// CHECK-NEXT: SE_FOR_EACH_THREAD(4, 64)
// CHECK-NOT: SE_FOR_EACH_THREAD
// CHECK: void se_block_k2_sums(
__global__ void sums(float *x, const float *terms, int n) {
  float sum = x[threadIdx.x];
  for (int i = 0; i < n; ++i)
    sum = sum * sum + terms[i];
  x[threadIdx.x] = sum;
}

// With no barrier, the threads take turns with one copy of a local array.
// CHECK: #if SE_MISCOMPILES_LOOPS || SE_MISCOMPILES_TANGLES
// CHECK-NEXT: void se_threads_k3_counts(
// CHECK-NEXT: private uint array0[16]
__global__ void counts(int *x, int n) {
  int seen[16] = {};
  for (int i = 0; i < n; ++i)
    ++seen[x[i] % 16];
  x[threadIdx.x] = seen[threadIdx.x];
}

// Intel's driver can mix up the threads of a vector that resume in different states.
// CHECK: #if SE_MISCOMPILES_LOOPS || SE_MISCOMPILES_TANGLES
// CHECK-NEXT: void se_threads_k4_meets(
__global__ void meets(int *x) {
  if (threadIdx.x % 2)
    x[0] = __shfl_sync(~0U, x[2], 0);
  else
    x[1] = __shfl_sync(~0U, x[3], 1);
}
