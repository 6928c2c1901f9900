// RUN: --print-after=vectorize --block=32

// The lanes leave the loop at different times, and are all together again for the last store.
// CHECK-LABEL: ; After vectorize
// CHECK-NOT: masked.store.v32f32
// CHECK: store <32 x float>
// CHECK-NOT: masked.store.v32f32
__global__ void k(float *out, const int *in) {
  int x = in[threadIdx.x];
  while (x > 1)
    x = x % 2 ? 3 * x + 1 : x / 2;
  out[threadIdx.x] = x;
}
