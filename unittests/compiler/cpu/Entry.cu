// RUN: --print-after=entry --block=8,3,2

// The vector form and the loop over threads have the signature of Code::run, and take the kernel's
// arguments from the context.
// CHECK-LABEL: ; After entry
// CHECK: define {{.*}}(ptr {{[^,]*}}, ptr {{[^,]*}}, ptr {{[^,]*}}, ptr {{[^,]*}}, i32 {{[^,]*}})
// CHECK: load double
// CHECK-NOT: @__se_{{index|pointer}}

// CHECK-LABEL: ; After entry
// CHECK-NOT: @__se_{{index|pointer}}
// CHECK: store double
// CHECK-DAG: icmp ne i32 %{{.*}}, 8
// CHECK-DAG: icmp ne i32 %{{.*}}, 3
// CHECK-DAG: icmp ne i32 %{{.*}}, 2
__global__ void k(double *out, double value) { out[blockIdx.x + threadIdx.z] = value; }
