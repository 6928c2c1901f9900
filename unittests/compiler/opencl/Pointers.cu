// RUN: --target=opencl --print-after=final

// CHECK-LABEL: kernel void k0_known(
// CHECK-NOT: SE_IS
// CHECK: ((global se_float *)p0)[(long)v{{[0-9]+}} + 2l] =
__global__ void known(float *x, int i) { x[i + 2L] = 1; }

// CHECK-LABEL: kernel void k1_mixed(
// CHECK: ? SE_TAG(local, {{.*}} : SE_TAG(global,
// CHECK: if (SE_IS(local,
// CHECK-NEXT: else *((global se_float *)SE_UNTAG(global,
__global__ void mixed(float *x, bool isShared) {
  __shared__ float tile[2];
  *(isShared ? tile : x) = 1;
  __syncthreads();
  x[1] = tile[0];
}
