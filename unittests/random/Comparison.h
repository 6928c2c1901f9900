#pragma once

#include "Runner.h"

namespace streamexecutor::random {

struct Failure {
  std::uint64_t seed;
  /// Names the seed, the shape, each route that failed, and how.
  std::string report;
};

std::vector<RandomKernel> generateKernels(std::uint64_t first, std::uint64_t count);
/// Such as "seed 7, block 32x8x1, grid 2x1x1".
std::string describe(const RandomKernel &kernel);

/// Runs the kernels on each route. One fails if it has an error, or outputs other than `expected`.
std::vector<Failure> compare(std::span<const RandomKernel> kernels,
                             std::span<const Expected<Outputs>> expected,
                             std::span<const Route> routes);

} // namespace streamexecutor::random
