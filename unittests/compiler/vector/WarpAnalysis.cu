// RUN: --print-after=vectorize --block=32

// CHECK-LABEL: ; After vectorize
// CHECK-NOT: phi <32 x i32>
// CHECK: phi i32
// CHECK-NOT: phi <32 x i32>
// CHECK: {{^}}}
__global__ void sameCount(float *x, int count) {
  for (int i = 0; i < count; ++i)
    x[threadIdx.x] *= x[threadIdx.x] + i;
}

// The counter is the same in all lanes that are in the loop, but not once they have left it.
// CHECK-LABEL: ; After vectorize
// CHECK-DAG: add {{.*}}i32 %{{.*}}, 1
// CHECK-DAG: select <32 x i1> %{{.*}}, <32 x i32>
__global__ void ownCount(int *out, const float *x, const float *limits) {
  int i = 0;
  while (limits[i] < x[threadIdx.x])
    ++i;
  out[threadIdx.x] = i;
}
