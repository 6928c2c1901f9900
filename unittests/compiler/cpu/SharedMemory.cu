// RUN: --print-after=shape --block=1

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
