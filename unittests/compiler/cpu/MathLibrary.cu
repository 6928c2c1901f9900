// RUN: --print-after=prepare
// RUN(SSE): --print-after=vectorize --block=32 --cpu=x86-64
// RUN(AVX512): --print-after=vectorize --block=32 --cpu=x86-64-v4

// CHECK-LABEL: define {{.*}}%x)
// CHECK: call double @Sleef_finz_logd1_u10purecfma(
// SSE: call <2 x double> @Sleef_cinz_logd2_u10sse2(
// AVX512: call <8 x double> @Sleef_finz_logd8_u10avx512f(
__global__ void logarithm(double *x) { x[threadIdx.x] = log(x[threadIdx.x]); }

// CHECK-LABEL: define {{.*}}%angles)
// CHECK: @Sleef_finz_sinf1_u10purecfma(
// CHECK: @Sleef_finz_cosf1_u10purecfma(
__global__ void both(float *angles) { sincosf(angles[0], angles + 1, angles + 2); }

// SLEEF's overflows too early.
// CHECK-LABEL: define {{.*}}%large)
// CHECK: call {{.*}}@{{coshf|llvm.cosh}}
__global__ void hyperbolic(float *large) { *large = coshf(*large); }
