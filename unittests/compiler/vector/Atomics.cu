// RUN: --print-after=vectorize --block=32

// CHECK-LABEL: ; After vectorize
// CHECK: atomicrmw add ptr %{{.*}}, i32 32
// CHECK-NOT: atomicrmw
// CHECK: {{^}}}
__global__ void counts(int *count, int *out) { out[threadIdx.x] = atomicAdd(count, 1); }

// CHECK-LABEL: ; After vectorize
// CHECK: %[[MOST:.*]] = call i32 @llvm.vector.reduce.smax.v32i32(
// CHECK: atomicrmw max ptr %{{.*}}, i32 %[[MOST]]
__global__ void reduces(int *most, const int *in) { atomicMax(most, in[threadIdx.x]); }

// A sum of floats depends on its order, so it is not combined first.
// CHECK-LABEL: ; After vectorize
// CHECK-NOT: reduce
// CHECK: atomicrmw fadd ptr %{{.*}}, float
__global__ void sums(float *sum, const float *in) { atomicAdd(sum, in[threadIdx.x]); }
