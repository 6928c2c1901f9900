// RUN: --print-after=optimize
struct Table {
  int values[8];
};

// CHECK-LABEL: define {{.*}} readonly {{.*}}%read,
// CHECK-NOT: alloca
// CHECK: {{^}}}
__global__ void reads(Table read, int *out) { *out = read.values[threadIdx.x]; }

// CHECK-LABEL: define {{.*}} readonly {{.*}}%written,
// CHECK: %[[COPY:.*]] = alloca
// CHECK: @llvm.memcpy{{.*}} %[[COPY]], {{.*}} %written,
__global__ void writes(Table written, int *out) {
  written.values[threadIdx.x] = 0;
  *out = written.values[*out];
}

// CHECK: define {{.*}}(ptr noalias {{[a-z ]*}}%alone)
__global__ void keepsRestrict(int *__restrict__ alone) { *alone = 1; }

// CHECK: define {{.*}}(ptr {{(noundef )?}}%together)
// CHECK: @__se_barrier
// CHECK: load i32, ptr %together
__global__ void losesRestrict(int *__restrict__ together) {
  const int before = *together;
  __syncthreads();
  together[1] = *together - before;
}
