// RUN: --print-after=vectorize --block=20

// One call, in a loop over the lanes that have a thread.
// CHECK-LABEL: ; After vectorize
// CHECK: %[[LANES:.*]] = phi i32 {{.*}}[ 1048575,
// CHECK: call i32 @llvm.cttz.i32(i32 %[[LANES]]
// CHECK: call {{.*}}@printf(
// CHECK-NOT: @printf
__global__ void k() { printf("%u\n", threadIdx.x); }
