// Each thread has a weight on a spring.
__global__ void pull(float *speed, const float *place, float dt) {
  speed[threadIdx.x] -= dt * place[threadIdx.x];
}
__global__ void move(float *place, const float *speed, float dt) {
  place[threadIdx.x] += dt * speed[threadIdx.x];
}
