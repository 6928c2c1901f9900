#include "Comparison.h"

#include <fmt/format.h>

namespace streamexecutor::random {
namespace {

/// Empty if they are equal.
template <typename T>
std::string describeDifference(const char *buffer, const std::vector<T> &actual,
                               const std::vector<T> &expected) {
  if (actual == expected)
    return "";
  std::size_t first = 0, count = 0;
  for (std::size_t i = 0; i < actual.size(); ++i)
    if (actual[i] != expected[i] && count++ == 0)
      first = i;
  return fmt::format("\n    {}[{}] is {:#x}, and the reference has {:#x}; {} of {} elements differ",
                     buffer, first, actual[first], expected[first], count, actual.size());
}

std::string describeProblem(const Expected<Outputs> &actual, const Outputs &expected) {
  if (!actual)
    return " " + actual.takeError().getMessage();
  return describeDifference("hashes", actual->hashes, expected.hashes) +
         describeDifference("data", actual->data, expected.data);
}

} // namespace

std::vector<RandomKernel> generateKernels(std::uint64_t first, std::uint64_t count) {
  std::vector<RandomKernel> kernels;
  kernels.reserve(count);
  for (std::uint64_t i = 0; i < count; ++i)
    kernels.push_back(generateKernel(first + i));
  return kernels;
}

std::string describe(const RandomKernel &kernel) {
  const Shape block = kernel.block, grid = kernel.grid;
  return fmt::format("seed {}, block {}x{}x{}, grid {}x{}x{}", kernel.seed, block.x, block.y,
                     block.z, grid.x, grid.y, grid.z);
}

std::vector<Failure> compare(std::span<const RandomKernel> kernels,
                             std::span<const Expected<Outputs>> expected,
                             std::span<const Route> routes) {
  std::vector<std::string> problems(kernels.size());
  for (const Route &route : routes) {
    const std::vector<Expected<Outputs>> actual = runKernels(route, kernels);
    for (std::size_t i = 0; i < kernels.size(); ++i) {
      const std::string problem = expected[i] ? describeProblem(actual[i], *expected[i]) : "";
      if (!problem.empty())
        problems[i] += fmt::format("\n  {}:{}", route.name, problem);
    }
  }

  std::vector<Failure> failures;
  for (std::size_t i = 0; i < kernels.size(); ++i) {
    if (!expected[i])
      problems[i] = "\n  the reference: " + expected[i].takeError().getMessage();
    if (!problems[i].empty())
      failures.push_back({kernels[i].seed, describe(kernels[i]) + problems[i]});
  }
  return failures;
}

} // namespace streamexecutor::random
