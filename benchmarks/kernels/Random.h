/// \file
/// Input data that is the same on every run and for every side.
#pragma once

#include <cstddef>
#include <vector>

namespace streamexecutor::bench {

class Random {
public:
  /// Uniform in [low, high).
  std::vector<float> makeFloats(std::size_t count, float low, float high);
  /// Uniform in [low, high).
  std::vector<int> makeInts(std::size_t count, int low, int high);

private:
  /// Uniform in [0, 1).
  double next();

  unsigned long long state_ = 1;
};

} // namespace streamexecutor::bench
