// A Monte Carlo estimate of pi as one fused expression, against the same with its random numbers
// stored first. cupy_baseline.py times CuPy's.
#include "Vectors.h"

#include <streamexecutor/Algorithms.h>

#include <numbers>

namespace streamexecutor::bench {
namespace {

void comparePi(Comparison &comparison, Vectors &v) {
  const auto count = static_cast<double>(v.count);
  double pi = 0;
  std::uint64_t seed = 0;
  const auto draw = [&] { return randomUniform<float>(v.stream, v.count, ++seed); };
  const auto estimate = [&](const auto &x, const auto &y) {
    pi = 4 * static_cast<double>(getOrDie(countNonzero(x * x + y * y < 1.0f))) / count;
  };
  comparison.setOperations(v.times);
  comparison.ours([&] {
    for (int i = 0; i < v.times; ++i)
      estimate(draw(), draw());
  });
  comparison.baseline(
      "stored numbers",
      [&] {
        for (int i = 0; i < v.times; ++i)
          estimate(Floats(draw()), Floats(draw()));
      },
      anySpeed());
  // Six standard deviations.
  comparison.check(
      [&] { return std::abs(std::exchange(pi, 0) - std::numbers::pi) < 10 / std::sqrt(count); });
  comparison.run();
}

[[maybe_unused]] const bool added = [] {
  for (const char *device : {"host", "opencl:0", "cuda"})
    for (const std::size_t count : {100'000, 1 << 24})
      addOnVectors(device, "pi", count, comparePi);
  return true;
}();

} // namespace
} // namespace streamexecutor::bench
