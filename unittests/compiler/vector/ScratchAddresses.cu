// RUN: --print-after=shape --print-after=vectorize --block=32

// CHECK-LABEL: ; After shape
// CHECK: getelementptr i8, ptr %{{.*}}, i32 %

// In global memory this index would need a test against wrapping.
// CHECK-LABEL: ; After vectorize
// CHECK-NOT: br i1
// CHECK: load <32 x float>
// CHECK-NOT: br i1
__global__ void k(float *out, unsigned first) {
  extern __shared__ float tile[];
  out[threadIdx.x] = tile[first + threadIdx.x];
}
