#include "Runtime.h"

#include "Steps.cu"
#include "Table.cuh"

namespace streamexecutor::bench {

__device__ Transform transforms[] = {addSeven, triple, mix};

void launchStepsWithChevrons(CUstream stream, int times, const float *x, float *y, unsigned count) {
  for (int i = 0; i < times; ++i)
    step<<<1, count, 0, stream>>>(1.0f, x, y, count);
}

void launchTableWithChevrons(CUstream stream, unsigned blocks, unsigned threads, unsigned *results,
                             unsigned rounds) {
  static void *table = nullptr;
  if (!table)
    cudaGetSymbolAddress(&table, transforms);
  applyAll<<<blocks, threads, 0, stream>>>(static_cast<Transform *>(table), results, rounds);
}

} // namespace streamexecutor::bench
