// RUN: --print-after=vectorize --block=32 --cpu=x86-64-v4

// The lanes' copies are interleaved, so an index that they share is one whole access.
// CHECK-LABEL: ; After vectorize
// CHECK-NOT: {{alloca|gather|scatter}}
// CHECK: call ptr @__se_pointer(i32 2)
// CHECK-NOT: {{alloca|gather|scatter}}
// CHECK: {{^}}}
__global__ void interleaved(float *x, int i, int j) {
  float own[100];
  own[i] = x[threadIdx.x];
  x[threadIdx.x] = own[j];
}

__device__ float sum(const float *x, int n) {
  return n == 1 ? *x : sum(x, n / 2) + sum(x + 1, n - 1);
}

// A function that stays a call needs each copy in one piece.
// CHECK-LABEL: ; After vectorize
// CHECK: getelementptr {{.*}} <i64 0, i64 400, i64 800,
__global__ void escapes(float *x, int i) {
  float own[100];
  own[i] = x[threadIdx.x];
  x[threadIdx.x] = sum(own, i);
}
