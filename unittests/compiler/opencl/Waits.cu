// RUN: --target=opencl --explain
// RUN(TEXT): --target=opencl --print-after=final

// CHECK: 'plain' has no barrier or warp operation
__global__ void plain(int *x) { x[threadIdx.x] = 1; }

// CHECK: 'uniform' keeps its control flow
// TEXT-LABEL: kernel void k1_uniform(
// TEXT-NOT: SE_HAS_PTX
__global__ void uniform(int *x, const int *counts) {
  for (int size = counts[blockIdx.x]; size > 1; size = (size + 1) / 2) {
    if (threadIdx.x < size / 2)
      x[threadIdx.x] += x[threadIdx.x + (size + 1) / 2];
    __syncthreads();
  }
}

// NVIDIA's form has the instruction. The other reads at a fixed distance.
// CHECK: 'skips' is predicated, since some threads may skip Waits.cu:[[@LINE+9]]
// TEXT-LABEL: kernel void k2_skips(
// TEXT-NEXT: #if SE_HAS_PTX
// TEXT: se_ptx_shuffle(
// TEXT: #else
// TEXT: barrier(
// TEXT: + 1060l];
__global__ void skips(int *x) {
  if (threadIdx.x < 32)
    x[threadIdx.x] = __shfl_down_sync(~0U, threadIdx.x, 4);
}

// Another block may set the flag while these threads read it.
// CHECK: 'readsAFlag' is predicated
__global__ void readsAFlag(int *flag) {
  if (*flag)
    return;
  __syncthreads();
  *flag = 1;
}

// CHECK: 'meets' runs as a state machine, since threads at Waits.cu:{{[0-9]+}} may wait for others
__global__ void meets(int *x) {
  if (threadIdx.x % 2)
    x[0] = __shfl_sync(~0U, x[2], 0);
  else
    x[1] = __shfl_sync(~0U, x[3], 1);
}

// CHECK: 'spins' runs as a state machine, since a loop waits for another thread
__global__ void spins(volatile int *flag) {
  while (*flag == 0) {
  }
}
