// Arrays on the first CUDA device: bandwidth, the cost of each convenient way, and graphs.
#include "RawCuda.h"
#include "Vectors.h"

#include <streamexecutor/Source.h>

namespace streamexecutor::bench {
namespace {

constexpr std::size_t large = std::size_t{1} << 28;
constexpr std::size_t small = 100'000;

using Input = GlobalDeviceMemory<const float>;
using Combine = Kernel<GlobalDeviceMemory<float>, Input, Input, unsigned>;

template <typename Work> auto repeating(Vectors &v, Work work) {
  return [&v, work] {
    for (int i = 0; i < v.times; ++i)
      work();
    v.wait();
  };
}

Combine makeKernel(const Vectors &v) {
  return getOrDie(getOrDie(v.stream.getDevice().compile(Source::cuda(R"(
    extern "C" __global__ void combine(float *c, const float *a, const float *b, unsigned n) {
      const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i < n) c[i] = 2 * a[i] + 3 * b[i];
    })")))
                      .getKernel<Combine>("combine"));
}

void compareAddition(Comparison &comparison, Vectors &v) {
  RawCuda raw;
  v.expectCombination(comparison, 1, 1);
  comparison.ours(repeating(v, [&] {
    v.c = Floats();
    v.c = v.a + v.b;
  }));
  comparison.baseline(
      "16-byte loads",
      [&] { raw.add(getPointer(v.c), getPointer(v.a), getPointer(v.b), v.count, v.times); },
      speedAtLeast(0.97));
  comparison.run();
}

void compareCombination(Comparison &comparison, Vectors &v) {
  RawCuda raw;
  v.expectCombination(comparison, 2, 3);
  comparison.ours([&] { v.combine(); });
  comparison.baseline(
      "16-byte loads",
      [&] { raw.combine(getPointer(v.c), getPointer(v.a), getPointer(v.b), v.count, v.times); },
      speedAtLeast(0.97));
  comparison.run();
}

void compareSum(Comparison &comparison, Vectors &v) {
  RawCuda raw;
  const float *const a = getPointer(v.a);
  v.expectSum(comparison, 1e-5);
  comparison.ours([&] { v.addUp(); });
  comparison.baseline(
      "CUB",
      [&] {
        for (int i = 0; i < v.times; ++i)
          v.total = raw.sum(a, v.count);
      },
      speedAtLeast(0.97));
  comparison.run();
}

/// Runs the comparison against a plain kernel that is launched on bare memory.
void compareWithRawLaunch(Comparison &comparison, Vectors &v) {
  const Combine kernel = makeKernel(v);
  v.expectCombination(comparison, 2, 3);
  comparison.baseline(
      "raw launch",
      [&] {
        const auto a = v.a.asSlice(), b = v.b.asSlice(), c = v.c.asSlice();
        repeating(v, [&] { v.stream.thenLaunchFor(small, kernel, c, a, b, small); })();
      },
      timeAtMost(1.1));
  comparison.run();
}

void compareOperators(Comparison &comparison, Vectors &v) {
  comparison.ours([&] { v.combine(); });
  compareWithRawLaunch(comparison, v);
}

void compareElementwise(Comparison &comparison, Vectors &v) {
  const auto kernel = getOrDie(ElementwiseKernel<float *, const float *, const float *>::create(
      v.stream.getDevice(), "float *c, const float *a, const float *b",
      "c[i] = 2 * a[i] + 3 * b[i]"));
  comparison.ours(repeating(v, [&] { kernel(v.stream, v.c, v.a, v.b); }));
  compareWithRawLaunch(comparison, v);
}

void compareKernelOnArrays(Comparison &comparison, Vectors &v) {
  const Combine kernel = makeKernel(v);
  comparison.ours(
      repeating(v, [&] { v.stream.thenLaunchFor(small, kernel, v.c, v.a, v.b, small); }));
  compareWithRawLaunch(comparison, v);
}

void compareHostArguments(Comparison &comparison, Vectors &v) {
  const Combine kernel = makeKernel(v);
  const std::vector<float> a = getOrDie(v.a.toHost()), b = getOrDie(v.b.toHost());
  std::vector<float> c(small);
  const auto deviceA = v.a.asSlice(), deviceB = v.b.asSlice(), deviceC = v.c.asSlice();
  comparison.prepare([&] { c.front() = c.back() = 0; });
  comparison.check([&] {
    return c.front() == 2 * a.front() + 3 * b.front() && c.back() == 2 * a.back() + 3 * b.back();
  });
  comparison.ours([&] {
    v.stream.thenLaunchFor(small, kernel, out(c), in(a), in(b), small);
    v.wait();
  });
  comparison.baseline(
      "explicit copies",
      [&] {
        v.stream.thenCopyH2D(a, deviceA)
            .thenCopyH2D(b, deviceB)
            .thenLaunchFor(small, kernel, deviceC, deviceA, deviceB, small)
            .thenCopyD2H(deviceC, c);
        v.wait();
      },
      timeAtMost(1));
  comparison.run();
}

void compareGraph(Comparison &comparison, Vectors &v) {
  constexpr int steps = 500;
  RawCuda raw;
  float *const rawC = getPointer(v.c), *const rawA = getPointer(v.a);
  const Graph graph = getOrDie(v.stream.getDevice().createGraph([&](Stream &s) {
    const Floats c = getOrDie(v.c.to(s)), a = getOrDie(v.a.to(s));
    for (int i = 0; i < steps; ++i)
      c += 2.0f * a;
  }));
  v.expectCombination(comparison, 2 * steps, 0);
  comparison.setOperations(steps);
  comparison.setBytes(0);
  comparison.ours([&] { dieIfError(v.stream.thenLaunchGraph(graph).blockHostUntilDone()); });
  comparison.baseline(
      "cuLaunchKernel", [&] { raw.accumulate(rawC, rawA, 2, v.count, steps); }, speedAtLeast(7));
  comparison.run();
}

[[maybe_unused]] const bool added =
    addOnVectors("cuda", "a+b", large, compareAddition) &&
    addOnVectors("cuda", "2a+3b", large, compareCombination) &&
    addOnVectors("cuda", "sum", large, compareSum) &&
    addOnVectors("cuda", "operators", small, compareOperators) &&
    addOnVectors("cuda", "elementwise", small, compareElementwise) &&
    addOnVectors("cuda", "kernel-on-arrays", small, compareKernelOnArrays) &&
    addOnVectors("cuda", "in-out", small, compareHostArguments) &&
    addOnVectors("cuda", "graph-of-500", Vectors::checkedCount, compareGraph);

} // namespace
} // namespace streamexecutor::bench
