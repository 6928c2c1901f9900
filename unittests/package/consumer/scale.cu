// FACTOR is a definition of the target that embeds this file.
extern "C" __global__ void scale(int *data) { data[threadIdx.x] *= FACTOR; }
