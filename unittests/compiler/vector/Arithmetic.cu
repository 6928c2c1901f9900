// RUN: --print-after=vectorize --block=32

// CHECK-LABEL: ; After vectorize
// CHECK: fdiv float
// CHECK: fmul <32 x float>
__global__ void uniformStaysScalar(float *x, float a, float b) { x[threadIdx.x] *= a / b; }

// CHECK-LABEL: ; After vectorize
// CHECK: call <32 x float> @llvm.sqrt.v32f32(
__global__ void intrinsic(float *x) { x[threadIdx.x] = sqrtf(x[threadIdx.x]); }

// CHECK-LABEL: ; After vectorize
// CHECK-COUNT-4: call <8 x float> @Sleef_finz_expf8_u10avx2(
__global__ void library(float *x) { x[threadIdx.x] = expf(x[threadIdx.x]); }
