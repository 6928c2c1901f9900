// RUN: --target=opencl --print-after=final

#define TEN(x) x x x x x x x x x x
__device__ float large(float x) { TEN(TEN(TEN(x = sinf(x);))) return x; }
__device__ void update(float *x) { TEN(TEN(*x = large(*x);)) }
__device__ int divisor(int a, int b) { return b == 0 ? a : divisor(b, a % b); }

// A function of numbers stays, and one that takes a pointer does not. Tail recursion is a loop.
// CHECK: static float se_function0(float p0) {
// CHECK: static uint se_function1(uint p0, uint p1) {
// CHECK: for (;;)
// CHECK-NOT: static
// CHECK: kernel void k0_calls(
// CHECK: = se_function0(
__global__ void calls(float *x, int *y) {
  update(x);
  y[0] = divisor(y[1], y[2]);
}
