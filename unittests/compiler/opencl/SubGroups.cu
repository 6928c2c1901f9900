// RUN: --target=opencl --print-after=final

// Fixed distances, one lane and votes need no barrier.
// CHECK: #if SE_HAS_WARPS
// CHECK-NEXT: SE_WARP_KERNEL void se_in_warps_k0_suits(
// CHECK-NOT: barrier(
// CHECK: sub_group_rotate({{.*}}, (int)4u)
// CHECK-NOT: barrier(
// CHECK: sub_group_broadcast({{.*}}, 7u)
// CHECK-NOT: barrier(
// CHECK: sub_group_ballot(
// CHECK-NOT: barrier(
// CHECK: #endif
__global__ void suits(int *x) {
  const int down = __shfl_down_sync(~0U, x[threadIdx.x], 4);
  x[threadIdx.x] = __ballot_sync(~0U, down > __shfl_sync(~0U, down, 7));
}

// The next three get no second kernel.
// CHECK-NOT: se_in_warps_k{{[123]}}
__global__ void anyLane(int *x) { x[threadIdx.x] = __shfl_sync(~0U, threadIdx.x, x[threadIdx.x]); }

__global__ void stateMachine(int *x) {
  if (threadIdx.x % 2)
    x[0] = __shfl_sync(~0U, x[2], 0);
  else
    x[1] = __shfl_sync(~0U, x[3], 1);
}

__global__ void localArray(int *x, int n) {
  int seen[16] = {};
  for (int i = 0; i < n; ++i)
    ++seen[x[i] % 16];
  x[threadIdx.x] = __ballot_sync(~0U, seen[threadIdx.x % 16]);
}

// The lane and the warp's number come from the sub-group.
// CHECK: void se_in_warps_k4_places(
// CHECK-DAG: [[LANE:v[0-9]+]] = get_sub_group_local_id();
// CHECK-DAG: [[FIRST:v[0-9]+]] = sub_group_broadcast({{.*}}, 0u);
// CHECK-DAG: [[LANE]] & 31u
// CHECK-DAG: [[FIRST]] >> 5u
__global__ void places(int *x) {
  x[threadIdx.x / 32] = __ballot_sync(~0U, x[32 + threadIdx.x % 32]);
}
