#include "Rate.h"

template <typename T> __global__ void grow(T *values, Rate rate) {
  values[threadIdx.x] *= rate.getFactor();
}
