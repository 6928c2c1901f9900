// Built by nvcc into a fatbin. The kernels have C++ linkage.
__global__ void addOne(int *values) { values[threadIdx.x] += 1; }

namespace physics {
template <typename T> __global__ void store(T *target, T value) { *target = value; }
template __global__ void store<double>(double *, double);
} // namespace physics
