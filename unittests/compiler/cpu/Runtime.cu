// RUN: --print-after=prepare

// A function that stays a call gets the context and its thread's rank, and calls the runtime.
// CHECK: call {{.*}}@descend(i32 {{[^,]*}}, ptr {{[^,]*}}, i32 {{.*}})
// CHECK: define {{.*}}@descend(i32 {{[^,]*}}, ptr {{[^,]*}}%[[CONTEXT:[^,]*]], i32 {{.*}})
// CHECK-NOT: @__se_
// CHECK: call i64 %{{.*}}(ptr {{.*}}%[[CONTEXT]], i32 %{{.*}}, i32 0, i32 [[@LINE+4]],
// CHECK-NOT: @__se_
// CHECK: {{^}}}
extern "C" __device__ int descend(int depth) {
  __syncthreads();
  return depth == 0 ? threadIdx.x + blockIdx.x : descend(depth - 1) * descend(depth / 2);
}

__global__ void k(int *x) { *x = descend(*x); }
