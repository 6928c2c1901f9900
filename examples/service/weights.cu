__global__ void weigh(float *values, const float *weights) {
  values[threadIdx.x] *= weights[threadIdx.x];
}
