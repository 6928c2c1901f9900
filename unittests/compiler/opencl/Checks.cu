// FAIL: --target=opencl
// FAIL(DOUBLES): --target=opencl --no-doubles -DSCALES
// FAIL(UNDEFINED): --target=opencl -DUNDEFINED

#if defined(SCALES)
// DOUBLES-NOT: error
__global__ void fine(float *x, double *from, double *to) {
  *x = 0.5;
  *to = *from;
  printf("%f %f\n", x[1], 0.25);
}
// DOUBLES: Checks.cu:[[@LINE+2]]: error: OpenCL cannot run a double{{.*}}write 0.5f
// DOUBLES-NEXT: status 4
__global__ void scales(float *x) { *x = *x * 0.5; }
#elif defined(UNDEFINED)
extern "C" __device__ int missing(int);
// UNDEFINED: Checks.cu:[[@LINE+2]]: error: undefined symbol: missing
// UNDEFINED-NEXT: status 1
__global__ void calls(int *x) { *x = missing(*x); }
#else
// One error lists them all, in the order of their lines, and leaves out what nothing calls.
// CHECK-NOT: error
__device__ void unused() { asm("wgmma.fence;"); }
// CHECK: Checks.cu:[[@LINE+1]]: error: OpenCL cannot run recursion ('tree(int)')
__device__ int tree(int n) { return n < 2 ? n : tree(n - 1) * tree(n - 2); }
__device__ int first, *cursor = &first;
__global__ void all(int *x, const char *text) {
  // CHECK-NEXT: Checks.cu:[[@LINE+1]]: error: OpenCL cannot run the PTX 'wgmma.fence'
  asm("wgmma.fence;");
  // CHECK-NEXT: Checks.cu:[[@LINE+1]]: error: OpenCL cannot run 'malloc'
  *(int *)malloc(4) = tree(*x);
  // CHECK-NEXT: Checks.cu:[[@LINE+1]]: error: OpenCL cannot run a barrier for part of a block
  __barrier_sync_count(1, 64);
  // CHECK-NEXT: Checks.cu:[[@LINE+1]]: error: OpenCL cannot run printf with a format that is not
  printf(text, 1);
  // CHECK-NEXT: Checks.cu:[[@LINE+1]]: error: OpenCL cannot run '%*s' in printf, unless
  printf("%*s", x[3], text);
  // CHECK-NEXT: Checks.cu:[[@LINE+1]]: error: OpenCL cannot run a variable that starts as
  cursor += x[2];
}
// CHECK-NEXT: status 4
#endif
