// RUN: --print-after=vectorize --block=32

// CHECK-LABEL: ; After vectorize
// CHECK-NOT: @__se_shuffle
// CHECK: shufflevector <32 x {{.*}} <i32 1, i32 0, i32 3, i32 2,
__global__ void shuffles(int *x) { x[threadIdx.x] = __shfl_xor_sync(~0U, x[threadIdx.x], 1); }

// CHECK-LABEL: ; After vectorize
// CHECK-NOT: @__se_ballot
// CHECK: %[[LANES:.*]] = bitcast <32 x i1> %{{.*}} to i32
// CHECK: store i32 %[[LANES]]
__global__ void votes(int *x) { *x = __ballot_sync(~0U, x[threadIdx.x] > 0); }

// CHECK-LABEL: ; After vectorize
// CHECK: store i32 -1
__global__ void active(int *x) { *x = __activemask(); }
