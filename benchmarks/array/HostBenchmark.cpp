// Expressions on the CPU, against fused OpenMP loops built with the same flags.
#include "Vectors.h"

#include <thread>

namespace streamexecutor::bench {
namespace {

const float *getPointer(const Floats &array) {
  return getOrDie(array.asSlice().getDevicePointer());
}

/// Each side's idle threads spin for a while, which would take cores from the other side.
template <typename Work> auto afterSettling(Work work) {
  return [work] {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
    work();
    return measure(work);
  };
}

void compareCombination(Comparison &comparison, Vectors &v) {
  const float *const a = getPointer(v.a), *const b = getPointer(v.b);
  v.expectCombination(comparison, 2, 3);
  comparison.ours(afterSettling([&] { v.combine(); }));
  comparison.baseline("OpenMP", afterSettling([&] {
                        float *const c = getOrDie(v.c.asSlice().getDevicePointer());
                        const std::size_t count = v.count;
                        for (int time = 0; time < v.times; ++time) {
#pragma omp parallel for simd
                          for (std::size_t i = 0; i < count; ++i)
                            c[i] = 2.0f * a[i] + 3.0f * b[i];
                        }
                      }),
                      speedAtLeast(0.95));
  comparison.run();
}

void compareSum(Comparison &comparison, Vectors &v) {
  const float *const a = getPointer(v.a);
  // The baseline's long runs of float additions lose several digits.
  v.expectSum(comparison, 1e-2);
  comparison.ours(afterSettling([&] { v.addUp(); }));
  comparison.baseline("OpenMP", afterSettling([&] {
                        const std::size_t count = v.count;
                        for (int time = 0; time < v.times; ++time) {
                          float total = 0;
#pragma omp parallel for simd reduction(+ : total)
                          for (std::size_t i = 0; i < count; ++i)
                            total += a[i];
                          v.total = total;
                        }
                      }),
                      speedAtLeast(0.95));
  comparison.run();
}

[[maybe_unused]] const bool added = [] {
  for (const std::size_t count : {100'000, 1 << 24}) {
    addOnVectors("host", "2a+3b", count, compareCombination);
    addOnVectors("host", "sum", count, compareSum);
  }
  return true;
}();

} // namespace
} // namespace streamexecutor::bench
