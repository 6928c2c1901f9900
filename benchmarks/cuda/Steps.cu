// Small kernels of four arguments, which add to y.
extern "C" __global__ void step(float a, const float *x, float *y, unsigned count) {
  if (threadIdx.x < count)
    y[threadIdx.x] += a * x[threadIdx.x];
}

extern "C" __global__ void dependentStep(float a, const float *x, float *y, unsigned count) {
#if __CUDA_ARCH__ >= 900
  cudaTriggerProgrammaticLaunchCompletion();
  cudaGridDependencySynchronize();
#endif
  if (threadIdx.x < count)
    y[threadIdx.x] += a * x[threadIdx.x];
}
