// gather, scatter and argMin on the CPU, against Thrust's TBB back end on the same memory.
#include "Indexing.h"

#include <thrust/extrema.h>
#include <thrust/gather.h>
#include <thrust/scatter.h>
#include <thrust/system/tbb/execution_policy.h>

#include <thread>

namespace streamexecutor::bench {
namespace {

void addThrust(Comparison &comparison, IndexedVectors &indexed, Indexing operation) {
  const Vectors &v = indexed.v;
  const float *const a = getPointer(v.a);
  float *const c = getPointer(v.c);
  const int *const indices = getOrDie(indexed.indices.asSlice().getDevicePointer());
  // Each side's idle threads spin for a while, which would take cores from the other side.
  comparison.prepare([] { std::this_thread::sleep_for(std::chrono::milliseconds(5)); });
  const auto work = [=, &v, &indexed] {
    for (int i = 0; i < v.times; ++i) {
      if (operation == Indexing::Gather)
        thrust::gather(thrust::tbb::par, indices, indices + v.count, a, c);
      else if (operation == Indexing::Scatter)
        thrust::scatter(thrust::tbb::par, a, a + v.count, indices, c);
      else
        indexed.least = thrust::min_element(thrust::tbb::par, a, a + v.count) - a;
    }
  };
  comparison.baseline("Thrust on TBB", work, speedAtLeast(0.95));
}

[[maybe_unused]] const bool added = addIndexing("host", addThrust);

} // namespace
} // namespace streamexecutor::bench
