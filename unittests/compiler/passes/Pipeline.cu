// RUN: --print-after=optimize

// A loop with a constant count is unrolled, so that its array becomes registers.
// CHECK-LABEL: define {{.*}}%unrolled)
// CHECK-NOT: {{alloca|phi}}
// CHECK: {{^}}}
__global__ void unrolls(int *unrolled) {
  int values[4];
  for (int i = 0; i < 4; ++i)
    values[i] = unrolled[i];
  for (int i = 0; i < 4; ++i)
    unrolled[i] = values[3 - i];
}

// A counter of 64 bits would double the size of its vector.
// CHECK-LABEL: define {{.*}}%narrow)
// CHECK-NOT: phi i64
// CHECK: phi i32
// CHECK-NOT: phi i64
__global__ void counts(int count, int *narrow) {
  for (int i = narrow[threadIdx.x]; i < count; ++i)
    narrow[i] += i;
}
