// RUN: --print-after=optimize

// Lanes in two arms are not together, so the two calls must not become one.
// CHECK-LABEL: define {{.*}}%arms)
// CHECK-COUNT-2: call {{.*}}@__se_active(
__global__ void apart(int *arms) {
#define EITHER(condition, value) (condition ? value : value)
  *arms = EITHER(*arms, __activemask());
}

// CHECK-LABEL: define {{.*}}%bounded)
// CHECK-NOT: icmp
// CHECK: store i32 1, ptr %bounded
__global__ void ranges(int *bounded) { *bounded = threadIdx.x < 1024 && blockDim.y != 0; }
