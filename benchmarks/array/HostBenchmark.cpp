// Expressions on the CPU, against fused OpenMP loops built with the same flags.
#include "Vectors.h"

#include <thread>

namespace streamexecutor::bench {
namespace {

[[gnu::noinline]] void combineWithOpenMp(float *c, const float *a, const float *b,
                                         std::size_t count) {
#pragma omp parallel for simd firstprivate(c, a, b)
  for (std::size_t i = 0; i < count; ++i)
    c[i] = 2.0f * a[i] + 3.0f * b[i];
}

[[gnu::noinline]] float sumWithOpenMp(const float *a, std::size_t count) {
  float total = 0;
#pragma omp parallel for simd firstprivate(a) reduction(+ : total)
  for (std::size_t i = 0; i < count; ++i)
    total += a[i];
  return total;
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
  const auto baseline = [&] {
    float *const c = getPointer(v.c), *const a = getPointer(v.a), *const b = getPointer(v.b);
    for (int i = 0; i < v.times; ++i)
      combineWithOpenMp(c, a, b, v.count);
  };
  v.expectCombination(comparison, 2, 3);
  comparison.ours(afterSettling([&] { v.combine(); }));
  comparison.baseline("OpenMP", afterSettling(baseline), speedAtLeast(0.95));
  comparison.run();
}

void compareSum(Comparison &comparison, Vectors &v) {
  const auto baseline = [&, a = getPointer(v.a)] {
    for (int i = 0; i < v.times; ++i)
      v.total = sumWithOpenMp(a, v.count);
  };
  // The baseline's long runs of float additions lose several digits.
  v.expectSum(comparison, 1e-2);
  comparison.ours(afterSettling([&] { v.addUp(); }));
  comparison.baseline("OpenMP", afterSettling(baseline), speedAtLeast(0.95));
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
