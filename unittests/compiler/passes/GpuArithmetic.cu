// RUN: --print-after=arithmetic

// CHECK-LABEL: define {{.*}}@quotient(
// CHECK: %[[DIVISOR:.*]] = select i1 %{{.*}}, i32 1, i32
// CHECK: sdiv i32 %{{.*}}, %[[DIVISOR]]
// CHECK: select i1 %{{.*}}, i32 -1, i32
extern "C" __device__ int quotient(int x, int y) { return x / y; }

// CHECK-LABEL: define {{.*}}@byConstant(
// CHECK-NOT: select
// CHECK: ret
extern "C" __device__ int byConstant(int x) { return x / 7 << 3; }

// CHECK-LABEL: define {{.*}}@left(
// CHECK: %[[FITS:.*]] = icmp ule i32 %{{.*}}, 31
// CHECK: select i1 %[[FITS]], i32 %{{.*}}, i32 0
extern "C" __device__ int left(int x, int n) { return x << n; }

// CHECK-LABEL: define {{.*}}@right(
// CHECK: %[[COUNT:.*]] = call i32 @llvm.umin.i32(i32 %{{.*}}, i32 31)
// CHECK: ashr i32 %{{.*}}, %[[COUNT]]
extern "C" __device__ int right(int x, int n) { return x >> n; }

// CHECK-LABEL: define {{.*}}@convert(
// CHECK-DAG: select {{.*}} i32 -2147483648
// CHECK-DAG: select {{.*}} i32 2147483647
// CHECK-DAG: fcmp uno
extern "C" __device__ int convert(float x) { return x; }

__global__ void k(int *x) { *x = quotient(byConstant(*x), left(*x, right(*x, convert(*x)))); }
