// RUN: --print-after=shape --block=32

// CHECK-LABEL: ; After shape
// CHECK-NOT: switch i32
// CHECK: ret void
// CHECK-NEXT: {{^}}}
__global__ void branches(int *x) {
  switch (x[threadIdx.x]) {
  case 1:
    x[40] = 1;
    return;
  case 5:
    atomicAdd(x, 2);
    break;
  case 9:
    atomicOr(x, 3);
  }
  x[42] = 4;
}

// CHECK-LABEL: ; After shape
// CHECK: @__se_barrier(
// CHECK-NEXT: br label
__global__ void barrier(int *x) {
  __syncthreads();
  *x = 1;
}

// CHECK-LABEL: ; After shape
// CHECK-NOT: memcpy
// CHECK: store
// CHECK-NOT: memcpy
__global__ void copies(int3 *out, const int3 *in) { out[threadIdx.x] = in[threadIdx.x]; }
