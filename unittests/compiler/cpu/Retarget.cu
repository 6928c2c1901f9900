// RUN: --print-after=arithmetic

// CHECK: target triple = "x86_64
// CHECK-NOT: addrspace
// CHECK: fence syncscope("singlethread")
// CHECK-NOT: addrspace
__constant__ int weight;
extern __shared__ int first[], second[];

// The two arrays are the same memory.
// RUN(ALIAS): --print-after=optimize
// ALIAS: store i32 2, ptr %out
__global__ void k(int *out) {
  first[0] = 1;
  second[0] = 2;
  *out = first[0];
  asm volatile("" ::: "memory");
  out[1] = weight;
}
