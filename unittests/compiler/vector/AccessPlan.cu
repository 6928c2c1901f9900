// RUN: --print-after=vectorize --block=16,16 --cpu=x86-64-v4

// A vector has two rows of the block.
// CHECK-LABEL: ; After vectorize
// CHECK-COUNT-2: load <16 x float>
// CHECK-NOT: gather
// CHECK: {{^}}}
__global__ void rows(float *out, const float *in, size_t pitch) {
  out[threadIdx.y * 16 + threadIdx.x] = in[threadIdx.y * pitch + threadIdx.x];
}

// CHECK-LABEL: ; After vectorize
// CHECK: load <96 x float>
// CHECK-NOT: {{load|gather}}
// CHECK: {{^}}}
__global__ void fields(float *out, const float3 *in) {
  const unsigned i = threadIdx.y * 16 + threadIdx.x;
  out[i] = in[i].x + in[i].y + in[i].z;
}
