// RUN: --print-after=prepare
// RUN(UNFUSED): --print-after=prepare --cpu=x86-64
// RUN(UNFUSED): --print-after=prepare -ffp-contract=off
// UNFUSED-NOT: {{llvm.fma|contract}}

// CHECK-LABEL: define {{.*}}%sum)
// CHECK: call float @llvm.fma.f32(
__global__ void adds(float *sum) { *sum = sum[1] * sum[2] + sum[3]; }

// CHECK-LABEL: define {{.*}}%difference)
// CHECK: %[[NEGATED:.*]] = fneg double
// CHECK: call double @llvm.fma.f64(double %[[NEGATED]],
__global__ void subtracts(double *difference) { *difference -= difference[1] * difference[2]; }

// CHECK-LABEL: define {{.*}}%rounded)
// CHECK: %[[PRODUCT:.*]] = fmul float
// CHECK: fadd float {{.*}}%[[PRODUCT]]
__global__ void rounds(float *rounded) { *rounded = __fmul_rn(rounded[1], rounded[2]) + *rounded; }
