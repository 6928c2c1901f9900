// One block a row. The plate's left and right edges are insulated.
__global__ void diffuse(float *next, const float *now, int firstRow) {
  int x = threadIdx.x, w = blockDim.x, i = (firstRow + blockIdx.x) * w + x;
  float around = now[x > 0 ? i - 1 : i] + now[x < w - 1 ? i + 1 : i] + now[i - w] + now[i + w];
  next[i] = now[i] + 0.2f * (around - 4 * now[i]);
}
