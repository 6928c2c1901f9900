// RUN: --explain --print-after=vectorize
// RUN(SHAPE): --explain --block=64

// Only a kernel that can tell which threads share a warp needs a second form for any shape.
// CHECK: define {{.*}}.rows(
// CHECK-NOT: define
// CHECK: kernel 'plain' runs a warp as a vector{{$}}
// SHAPE: kernel 'plain' runs a warp as a vector, or a thread at a time if that proves faster
__global__ void plain(int *x) { x[threadIdx.x] = 1; }

// CHECK: define {{.*}}.rows(
// CHECK: define {{.*}}.warps(
// CHECK: kernel 'shuffles' runs a warp as a vector{{$}}
// SHAPE: kernel 'shuffles' runs a warp as a vector{{$}}
__global__ void shuffles(int *x) { x[threadIdx.x] = __shfl_sync(~0U, x[threadIdx.x], 0); }

// SHAPE: kernel 'steps' runs a warp as a vector{{$}}
__global__ void steps(volatile int *x, int count) {
  int sum = 0;
  for (int i = 0; i < count; ++i)
    sum += sum * i + 1;
  x[threadIdx.x] = x[threadIdx.x + 1] + sum;
}
