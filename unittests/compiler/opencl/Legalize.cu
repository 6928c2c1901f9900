// RUN: --target=opencl --print-after=final

// CHECK-LABEL: kernel void k0_vectors(
// CHECK: = ((global se_float4 *)p1)[
__global__ void vectors(float *x, const float4 *y) {
  const float4 v = y[threadIdx.x];
  x[threadIdx.x] = v.x + v.y + v.z + v.w;
}

struct __attribute__((packed, aligned(2))) Packed {
  int number;
};
// CHECK-LABEL: kernel void k1_unaligned(
// CHECK-COUNT-2: = ((global se_ushort *)p1)[
__global__ void unaligned(int *x, const Packed *y) { *x = y->number; }

// CHECK-LABEL: kernel void k2_atomics(
// CHECK: atomic_max((volatile global int *)
// CHECK: for (;;)
// CHECK: atom_cmpxchg((volatile global ulong *)
__global__ void atomics(int *x, long long *y) {
  atomicMax(x, 3);
  atomicMax(y, 3);
}

// The index is the thread's own, with no narrowing, plus a signed number.
// CHECK-LABEL: kernel void k3_indices(
// CHECK: = (ulong)((int)p1);
// CHECK: = (ulong)((long)v{{[0-9]+}} + (long)v{{[0-9]+}});
__global__ void indices(int *x, unsigned stride) {
  extern __shared__ int room[];
  *x = room[threadIdx.x + stride];
}

// CHECK-LABEL: kernel void k4_rounding(
// CHECK: = se_multiply_add(p1, p2, p3);
// CHECK: = p1 * p3;
__global__ void rounding(float *x, float a, float b, float c) {
  x[0] = a * b + c;
  x[1] = __fmul_rn(a, c) + b;
}
