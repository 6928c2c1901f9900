// RUN: --print-after=inline
#define TEN(x) x x x x x x x x x x

// CHECK-NOT: define {{.*}}@little(
extern "C" __noinline__ __device__ int little(int x) { return x + 1; }

// CHECK: define {{.*}}@recursive(
extern "C" __device__ int recursive(int x) { return x < 2 ? x : recursive(x - 1) * x; }

// CHECK: define {{.*}}@large(
extern "C" __device__ int large(int x) {
  TEN(TEN(x = x * x + 1; x ^= x >> 3; x = x * x + 2;))
  return x;
}

// CHECK-NOT: define {{.*}}@largeWithBarrier(
extern "C" __device__ int largeWithBarrier(int x) {
  __syncthreads();
  return large(x);
}

// CHECK-LABEL: define {{.*}}@__se_
// CHECK-NOT: @little
// CHECK: call {{.*}}@recursive(
// CHECK: call {{.*}}@large(
// CHECK: call {{.*}}@__se_barrier(
__global__ void k(int *out) {
  int x = recursive(little(*out));
  TEN(TEN(x = large(x);))
  *out = largeWithBarrier(x);
}
