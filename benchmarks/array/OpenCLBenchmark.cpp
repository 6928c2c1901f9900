// Expressions on the first two OpenCL devices, against Boost.Compute on the same device.
#include "BoostVectors.h"
#include "Indexing.h"

#include <streamexecutor/interop/OpenCL.h>

namespace streamexecutor::bench {
namespace {

BoostVectors mirror(const Vectors &v) {
  return {getOrDie(interop::opencl::getDeviceId(v.stream.getDevice())), getOrDie(v.a.toHost()),
          getOrDie(v.b.toHost())};
}

void compareCombination(Comparison &comparison, Vectors &v) {
  BoostVectors theirs = mirror(v);
  v.expectCombination(comparison, 2, 3);
  comparison.ours([&] { v.combine(); });
  comparison.baseline(
      "Boost.Compute",
      [&] {
        const Seconds time = measure([&] { theirs.combine(v.times); });
        std::vector<float> values(Vectors::checkedCount);
        for (const std::size_t start : v.getCheckedStarts()) {
          theirs.takeResult(start, values);
          v.stream.thenCopyH2D(values, v.c.slice(start, values.size()));
        }
        return time;
      },
      speedAtLeast(1));
  comparison.run();
}

void compareSum(Comparison &comparison, Vectors &v) {
  BoostVectors theirs = mirror(v);
  // On a CPU, the baseline's long runs of float additions lose several digits.
  v.expectSum(comparison, 5e-2);
  comparison.ours([&] { v.addUp(); });
  comparison.baseline(
      "Boost.Compute",
      [&] {
        for (int i = 0; i < v.times; ++i)
          v.total = theirs.sum();
      },
      speedAtLeast(1));
  comparison.run();
}

void addBoostIndexing(Comparison &comparison, IndexedVectors &indexed, Indexing operation) {
  Vectors &v = indexed.v;
  const std::shared_ptr<BoostVectors> theirs(new BoostVectors(mirror(v)));
  theirs->setIndices(indexed.order);
  if (operation == Indexing::ArgMin) {
    const auto find = [theirs, &indexed] {
      for (int i = 0; i < indexed.v.times; ++i)
        indexed.least = theirs->argMin();
    };
    return comparison.baseline("Boost.Compute", find, speedAtLeast(1.5));
  }
  const auto move = [theirs, operation, &indexed] {
    indexed.takeResult = [&](std::span<float> result) { theirs->takeResult(0, result); };
    operation == Indexing::Gather ? theirs->gather(indexed.v.times)
                                  : theirs->scatter(indexed.v.times);
  };
  comparison.baseline("Boost.Compute", move, speedAtLeast(1.5));
}

[[maybe_unused]] const bool added = [] {
  for (const char *device : {"opencl:0", "opencl:1"}) {
    addIndexing(device, addBoostIndexing);
    for (const std::size_t count : {100'000, 1 << 24}) {
      addOnVectors(device, "2a+3b", count, compareCombination);
      addOnVectors(device, "sum", count, compareSum);
    }
  }
  return true;
}();

} // namespace
} // namespace streamexecutor::bench
