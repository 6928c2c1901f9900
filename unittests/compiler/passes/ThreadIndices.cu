// RUN: --print-after=optimize
__device__ unsigned getY(const uint3 &index) { return index.y; }

// CHECK-LABEL: define {{.*}}%out)
// CHECK-DAG: %[[THREAD:.*]] = call i32 @__se_index(i32 1)
// CHECK-DAG: %[[GRID:.*]] = call i32 @__se_index(i32 11)
// CHECK-NOT: load
// CHECK: sub i32 %[[THREAD]], %[[GRID]]
__global__ void k(unsigned *out) { *out = getY(threadIdx) - gridDim.z; }
