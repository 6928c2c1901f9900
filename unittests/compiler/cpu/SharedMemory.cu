// RUN: --print-after=shape --block=2

// Static variables lie below the pointer, an array on a cache line, and dynamic memory at it.
// CHECK: %[[SHARED:.*]] = call ptr @__se_pointer(i32 1)
// CHECK-DAG: %[[FLAG:.*]] = getelementptr {{.*}}%[[SHARED]], i64 -16
// CHECK-DAG: %[[TILE:.*]] = getelementptr {{.*}}%[[SHARED]], i64 -448
// CHECK-DAG: store i8 1, ptr %[[FLAG]]
// CHECK-DAG: store i32 2, ptr %[[TILE]]
// CHECK-DAG: store i32 3, ptr %[[SHARED]]
__global__ void k() {
  __shared__ char flag;
  __shared__ int tile[100];
  extern __shared__ int dynamic[];
  flag = 1;
  tile[0] = 2;
  dynamic[0] = 3;
}

// No constant is left with an address in shared memory: the kernel fills a table of its own.
// RUN(TABLE): --print-after=prepare
// TABLE-NOT: constant {{.*}}ptr @_ZZ
// TABLE: alloca [2 x ptr]
// TABLE-DAG: store ptr @{{.*}}front
// TABLE-DAG: store ptr @{{.*}}back
__global__ void swaps(int *out, int turn) {
  __shared__ int front[32], back[32];
#ifdef CHANGES
  static
#endif
      int *tiles[] = {front, back};
  tiles[turn][threadIdx.x] = 1;
  out[threadIdx.x] = front[0] + back[0];
}

// FAIL(STATIC): -DCHANGES
// STATIC: error: the static variable '{{.*}}tiles' starts with an address in __shared__ memory
