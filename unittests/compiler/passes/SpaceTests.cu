// RUN: --print-after=optimize
// FAIL(LOADED): -DLOADED

#ifdef LOADED
// LOADED: SpaceTests.cu:[[@LINE+1]]: error: the host cannot run __isShared on a pointer of unknown
__global__ void loaded(int **x) { **x = __isShared(*x); }
#else

// CHECK-LABEL: define {{.*}}%chosen)
// CHECK: %[[ANSWER:.*]] = select i1 %{{.*}}, i32 {{0, i32 1|1, i32 0}}
// CHECK: store i32 %[[ANSWER]], ptr %chosen
__global__ void chooses(int *chosen) {
  __shared__ int tile[32];
  *chosen = __isShared(threadIdx.x % 2 ? chosen : tile);
}

// What is only assumed needs no answer.
// CHECK-LABEL: define {{.*}}%assumed)
// CHECK-NOT: call {{.*}}__isGlobal
// CHECK: ret void
__global__ void assumes(int **assumed) {
  __builtin_assume(__isGlobal(*assumed));
  **assumed = 1;
}
#endif
