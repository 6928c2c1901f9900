// RUN: --explain

// CHECK: kernel 'plain' runs a warp as a vector{{$}}
__global__ void plain(int *x) { x[threadIdx.x] = 1; }

// CHECK: 'spins' runs a thread at a time, since a loop waits for another thread,
// CHECK-SAME: at Obstacles.cu:[[@LINE+2]]
__global__ void spins(int *lock) {
  while (atomicExch(lock, 1) != 0) {
  }
}

__device__ int descend(int depth) {
  __syncthreads();
  return depth == 0 ? 1 : descend(depth - 1) * descend(depth / 2);
}
// CHECK: 'recurses' runs a thread at a time, since a call that is recursive
// CHECK-SAME: at Obstacles.cu:[[@LINE+1]]
__global__ void recurses(int *x) { *x = descend(*x); }

// CHECK: 'allocates' runs a thread at a time, since a local array has a variable size
__global__ void allocates(int *x) {
  int *room = (int *)__builtin_alloca(x[0]);
  room[x[1]] = 1;
  *x = room[x[2]];
}

// CHECK: 'meets' runs a thread at a time, since lanes at Obstacles.cu:{{[0-9]+}} may wait
__global__ void meets(int *x) {
  if (threadIdx.x % 2)
    x[0] = __shfl_sync(~0U, x[2], 0);
  else
    x[1] = __shfl_sync(~0U, x[3], 1);
}

// CHECK: 'huge' runs a thread at a time, since a thread has more than 512 KiB
__global__ void huge(int *x) {
  int room[1 << 18];
  room[x[1]] = 1;
  *x = room[x[2]];
}

#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;

// CHECK: 'reducesTiles' runs a warp as a vector
__global__ void reducesTiles(int *x) {
  const auto tile = cg::tiled_partition<8>(cg::this_thread_block());
  x[threadIdx.x] = cg::reduce(tile, x[threadIdx.x], cg::plus<int>());
}
