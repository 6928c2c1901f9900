// RUN: --target=ptx --arch=sm_80 --print-after=final --only-exports --kernel=bounded --kernel=masks
// CHECK: .target sm_80
// CHECK-NOT: .entry _Z6unused
__global__ void unused() {}

// The math library is linked in, and the launch bounds reach the driver.
// CHECK: .entry {{.*}}bounded
// CHECK: .maxntid 96
// CHECK-NOT: call
// CHECK: ex2.approx
static __global__ void __launch_bounds__(96) bounded(float *x) { *x = expf(*x); }

// CHECK: .entry {{.*}}masks
// CHECK: begin inline asm
// CHECK-NEXT: mov.b32 [[COPY:%r[0-9]+]],
// CHECK: and.b32 [[COPY]],
__global__ void masks(unsigned *x, unsigned count) {
#pragma unroll 1
  for (unsigned i = 0; i < count; ++i)
    asm("and.b32 %1, %0, 15; xor.b32 %0, %0, %1;" : "+r"(x[i]) : "r"(i));
}

// FAIL(UNDEFINED): --target=ptx
// UNDEFINED: 'elsewhere(int)' is used, but not defined
__device__ int elsewhere(int);
__global__ void calls(int *x) { *x = elsewhere(*x); }

// RUN(LARGE): --target=ptx --print-after=final --only-exports --kernel=takesMuch
// LARGE: .version 8.1
struct Much {
  int values[2000];
};
__global__ void takesMuch(Much much, int *x) { *x = much.values[*x]; }
