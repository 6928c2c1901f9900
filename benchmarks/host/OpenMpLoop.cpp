// The baseline. It is built into the benchmark, and as a library by each compiler that kernels are
// compiled with, using the same options.
#include <cstddef>

extern "C" void runOpenMpSaxpy(float a, const float *x, float *y, std::size_t count) {
#pragma omp parallel for
  for (std::size_t i = 0; i < count; ++i)
    y[i] += a * x[i];
}
