// The tests of gdb and ASan look for line 5.
__global__ void overrun(int *out) {
  const int i = threadIdx.x;
  __syncthreads();
  out[i] = i;
}
