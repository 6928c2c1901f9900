// RUN: --print-after=vectorize --block=32

// The first and last lanes are compared as scalars, before any vector is.
// CHECK-LABEL: ; After vectorize
// CHECK-NOT: x i1>
// CHECK: icmp sle i32 %[[LOW:.*]], %[[HIGH:.*]]
// CHECK-NEXT: icmp slt i32 %[[HIGH]], %[[N:.*]]
// CHECK-NEXT: icmp slt i32 %[[LOW]], %[[N]]
// CHECK: {{^}}}
__global__ void rising(int *x, int first, int n) {
  if (first + (int)threadIdx.x < n)
    x[threadIdx.x] = 1;
}

// CHECK-LABEL: ; After vectorize
// CHECK-NOT: icmp sle i32
// CHECK: {{^}}}
__global__ void varying(int *x, int n) {
  if (x[threadIdx.x] < n)
    x[threadIdx.x] = 1;
}
