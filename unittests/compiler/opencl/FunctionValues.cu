// RUN: --target=opencl --print-after=inline

__device__ int up(int x) { return x + 111; }
__device__ int down(int x) { return x - 222; }
__device__ float other(float x) { return x * 333; }
__device__ void *known[] = {(void *)up, (void *)down, (void *)other};

// Only functions of the call's type are chosen among.
// CHECK: define {{.*}}%f)
// CHECK: switch i64
// CHECK-NEXT: i64 16, label
// CHECK-NEXT: i64 32, label
// CHECK-NEXT: ]
__global__ void calls(int *x, int (*f)(int)) { *x = f(*x); }
