// RUN: --print-after=vectorize --block=32 --cpu=x86-64-v4

// CHECK-LABEL: ; After vectorize
// CHECK-NOT: gather
// CHECK: load <32 x float>
// CHECK-NOT: gather
// CHECK: {{^}}}
__global__ void reversed(float *out, const float *in) { out[threadIdx.x] = in[31 - threadIdx.x]; }

// The sum may wrap between two lanes, so the whole load has a test and another way.
// CHECK-LABEL: ; After vectorize
// CHECK-DAG: br i1
// CHECK-DAG: load <32 x float>
// CHECK-DAG: {{gather|load float}}
// CHECK: {{^}}}
__global__ void mayWrap(float *out, const float *in, unsigned first) {
  out[threadIdx.x] = in[first + threadIdx.x];
}

// CHECK-LABEL: ; After vectorize
// CHECK-NOT: br i1
// CHECK: {{^}}}
__global__ void cannotWrap(float *out, const float *in, unsigned row) {
  out[threadIdx.x] = in[row * 32 + threadIdx.x];
}
