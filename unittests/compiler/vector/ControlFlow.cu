// RUN: --print-after=vectorize --block=32

// CHECK-LABEL: ; After vectorize
// CHECK-NOT: {{x i1>|masked}}
// CHECK: {{^}}}
__global__ void uniform(int *x, int count) {
  if (count > 3)
    x[threadIdx.x] = 1;
}

// There is a copy with no mask, for when all lanes go one way.
// CHECK-LABEL: ; After vectorize
// CHECK-DAG: icmp eq i32 %{{.*}}, -1
// CHECK-DAG: store <32 x i32>
// CHECK-DAG: call void @llvm.masked.store.v32i32
// CHECK: {{^}}}
__global__ void divergent(int *x) {
  if (x[threadIdx.x] > 3)
    x[threadIdx.x] = 1;
}
