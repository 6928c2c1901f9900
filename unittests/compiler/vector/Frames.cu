// RUN: --print-after=barriers --block=64

// Besides the kernel's own load and store, the value goes into the frame and comes back.
// CHECK-LABEL: ; After barriers
// CHECK: %[[VALUE:.*]] = load <32 x float>
// CHECK: store <32 x float> %[[VALUE]]
// CHECK: %[[KEPT:.*]] = load <32 x float>
// CHECK: store <32 x float> %[[KEPT]]
__global__ void keeps(float *out, const float *in) {
  const float value = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = value;
}

// CHECK-LABEL: ; After barriers
// CHECK-NOT: {{store ptr|load ptr, ptr %[0-9]+, align 8$|load <}}
// CHECK: {{^}}}
__global__ void recomputes(float *out) {
  float *own = out + blockIdx.x * 64 + threadIdx.x;
  *own = 1;
  __syncthreads();
  *own = 2;
}
