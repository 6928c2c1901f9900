// RUN: --print-after=vectorize --block=20 --cpu=x86-64-v4

// Twelve lanes have no thread.
// CHECK-LABEL: ; After vectorize
// CHECK-NOT: {{load|store}} <32 x
// CHECK: @llvm.masked.load.v32i32
// CHECK: @llvm.masked.store.v32i32
__global__ void neighbours(int *out, const int *in) { out[threadIdx.x] = in[threadIdx.x]; }

// CHECK-LABEL: ; After vectorize
// CHECK: @llvm.masked.gather{{.*}} i1 false
// CHECK: @llvm.masked.scatter{{.*}} i1 false
__global__ void scattered(int *x, const int *at) { x[at[threadIdx.x + 32]] = x[at[threadIdx.x]]; }

// CHECK-LABEL: ; After vectorize
// CHECK: load i32, ptr
// CHECK: store i32
__global__ void uniform(int *out, const int *in) { *out = *in; }
